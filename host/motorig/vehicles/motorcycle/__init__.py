"""The 13-degree-of-freedom motorcycle of Sharp, Evangelou and Limebeer (2004)."""
