"""Runs a wargame club's map campaign from a shared spreadsheet."""

__version__ = "1.0.0"
