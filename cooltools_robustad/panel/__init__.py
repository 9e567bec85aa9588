"""Building reference panels, and refining saved calls with one."""
