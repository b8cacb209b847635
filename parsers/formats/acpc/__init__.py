"""The Annual Computer Poker Competition's logs and game definitions."""
