"""Playing over a network: ACPC, as a bot and as a dealer, and RoboPoker."""
