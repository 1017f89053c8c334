"""The speed benchmark: the harness beside plain implementations, on this machine."""
