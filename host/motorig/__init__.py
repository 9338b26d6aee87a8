"""An open motorcycle riding simulator."""
