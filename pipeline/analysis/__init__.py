"""Figures about players, computed from an archive."""
