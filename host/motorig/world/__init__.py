"""The ground and what stands on it. The host owns the world, so a ride is the same with no viewer."""
