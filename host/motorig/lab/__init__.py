"""The experiments of `motorig lab`, a module each. `experiment` says what one provides."""
