"""Features, training, evaluation and the `.clone` file."""
