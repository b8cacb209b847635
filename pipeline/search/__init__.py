"""Finding hands in an archive, a part at a time and on whole columns."""
