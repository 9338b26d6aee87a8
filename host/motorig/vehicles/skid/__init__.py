"""The simplified robot of Jayakumar et al.: four wheels, of which those on a side turn together."""
