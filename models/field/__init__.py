"""The `field` method: networks learned from everyone, and random forests for one person."""
