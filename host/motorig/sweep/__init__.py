"""Many runs over a grid or random draws of settings, here or on a Dask cluster."""
