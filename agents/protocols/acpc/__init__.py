"""The ACPC protocol, as a bot and as a dealer."""
