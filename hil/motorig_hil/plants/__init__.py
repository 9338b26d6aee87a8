"""What the boards are wired to. Plants are floating point, and share no code with the controllers."""
