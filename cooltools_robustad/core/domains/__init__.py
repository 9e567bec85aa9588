"""From boundaries to nested domains."""
