"""The host's side of the handlebar board and the sensor board."""
