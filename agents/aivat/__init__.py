"""Taking the luck out of results."""
