"""The machinery under convert, validate and extract: an archive as pieces on disk, never whole in memory."""
