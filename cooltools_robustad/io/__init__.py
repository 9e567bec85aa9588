"""Contact maps, tables and other files."""
