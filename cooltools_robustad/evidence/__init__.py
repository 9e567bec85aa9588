"""Checks of any caller's domains: score, compare, enrich, cluster and pileup."""
