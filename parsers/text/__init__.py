"""The grammar of line-by-line logs."""
