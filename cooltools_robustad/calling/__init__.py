"""One region's trip from pixels to calls, their stability, and their tables."""
