"""Joura: two sides conquer tiles."""
