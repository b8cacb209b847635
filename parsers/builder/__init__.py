"""From what a log says happened to a `Hand`."""
