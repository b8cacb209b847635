"""Monte Carlo tree search against opponent models."""
