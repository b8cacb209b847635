"""What tournaments cost and paid, from summaries and from the hands' own text."""
