"""The live scope: a Qt window in a process of its own."""
