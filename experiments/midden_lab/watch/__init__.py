"""`midden-lab watch` and `midden-lab lesson`: one run, object by object, as a page."""
