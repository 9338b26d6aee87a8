"""Reads real and recorded rides as motion."""
