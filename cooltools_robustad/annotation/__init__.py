"""Genes, peaks and variants among domains and boundaries."""
