"""Which accounts are one person, and hiding who they are."""
