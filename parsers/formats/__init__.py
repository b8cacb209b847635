"""Formats that belong to no poker room."""
