"""Methods that run elsewhere: they get a suite's rows, and hand back a file of answers."""
