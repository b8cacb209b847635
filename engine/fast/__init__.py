"""The betting rules in compiled code, and many tables played at once. Tests hold both equal to `Table`."""
