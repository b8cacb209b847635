"""A module for each stage. `pipeline` exports their functions."""
