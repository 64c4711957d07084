"""A campaign kept in a shared Google Sheet."""

from sheets_sync.books.google.book import GoogleBook

__all__ = ["GoogleBook"]
