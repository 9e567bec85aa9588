"""Parsers that turn each format of genes into transcripts."""
