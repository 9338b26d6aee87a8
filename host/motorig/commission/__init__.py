"""Bringing a bench to life: flash, check, calibrate, identify and tune its boards."""
