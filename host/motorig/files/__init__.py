"""Reading and writing users' files: text, tables and settings."""
