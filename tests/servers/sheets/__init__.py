"""A loopback stand-in for Google Sheets, as strict as the real one about what it supports.

It shares no code with the product. Tests use it through the `google` fixture.
"""
