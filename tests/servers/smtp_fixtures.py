"""Fixtures that start real SMTP servers on loopback."""
