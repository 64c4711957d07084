"""Fixtures that start the loopback Sheets server."""
