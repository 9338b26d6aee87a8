"""Tyre models, and the files that describe them."""
