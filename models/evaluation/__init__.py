"""Measuring how well a model plays like its person."""
