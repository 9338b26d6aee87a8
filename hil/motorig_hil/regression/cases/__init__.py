"""The cases that come with motorig. Those named rowNN prove that row of docs/safety.md."""
