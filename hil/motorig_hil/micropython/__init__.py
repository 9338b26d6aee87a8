"""The real firmware in real MicroPython. shims/ gives its unix port the peripherals of a Pico."""
