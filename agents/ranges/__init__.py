"""The holdings that an agent plays."""
