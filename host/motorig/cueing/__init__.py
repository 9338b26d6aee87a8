"""From a vehicle's motion to a platform's pose."""
