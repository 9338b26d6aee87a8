"""Penalty contact and dry friction, and the implicit step that their stiffness needs."""
