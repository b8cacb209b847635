"""The Bayesian Poker Player."""
