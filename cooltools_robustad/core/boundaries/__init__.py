"""From a band to scored, tested boundaries."""
