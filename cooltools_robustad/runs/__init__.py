"""Planning a run, its workers and its limits."""
