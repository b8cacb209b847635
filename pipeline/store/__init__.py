"""The machinery under convert, validate and extract: an archive as parts on disk, never whole in memory."""
