"""RoboPoker's HTTP protocol."""
