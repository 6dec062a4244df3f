"""`midden-lab sites`: which lines of a program allocate what, and how long it lives."""
