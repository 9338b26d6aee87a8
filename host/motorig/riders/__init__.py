"""Who works the controls."""
