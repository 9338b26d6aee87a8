"""A ride's signals on their way out: the bus, recordings and exports; and the few commands that come back."""
