"""Making and checking the weights of a region's bins."""
