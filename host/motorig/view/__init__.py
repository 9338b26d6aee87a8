"""The 3D view: a server in a process of its own, and the page that it serves."""
