"""From a user's sources to the text of each hand."""
