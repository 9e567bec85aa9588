"""Coolers and bedframes in, bedframes out: one module per capability."""
