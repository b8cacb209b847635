"""Playing over a network: ACPC, as a bot and as a dealer, RoboPoker and the Meerkat API."""
