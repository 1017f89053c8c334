"""The data set of a cell, the public sets, and their splits and folds."""
