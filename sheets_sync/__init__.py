"""Runs a wargame club's map campaign from a shared spreadsheet."""

__version__ = "3.0.0"
