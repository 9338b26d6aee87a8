"""`motorig hil`: one regression suite for emulated and real boards."""
