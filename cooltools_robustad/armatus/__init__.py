"""Armatus: domains at many scales, and their consensus."""
