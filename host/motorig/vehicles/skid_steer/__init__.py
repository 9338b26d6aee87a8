"""What the two robots of Jayakumar et al. share: running gear, soil, drive, range beams and guidance."""
