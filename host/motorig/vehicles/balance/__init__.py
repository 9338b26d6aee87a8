"""The self-balancing robot, to be driven."""
