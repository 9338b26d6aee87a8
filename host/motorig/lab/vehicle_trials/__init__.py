"""What the experiments on vehicles share: logging a run, the robots' course, and their plots."""
