"""The robot of Jayakumar et al., on two main tracks and two hinged front ones."""
