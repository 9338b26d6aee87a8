"""The bench: plants, and emulated boards and platforms that speak the real bytes."""
