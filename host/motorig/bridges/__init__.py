"""Open interfaces to a ride, each in a process of its own."""
