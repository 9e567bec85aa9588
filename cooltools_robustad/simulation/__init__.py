"""Synthetic maps whose domains are known."""
