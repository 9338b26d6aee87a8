"""What the experiments on Euler models share."""
