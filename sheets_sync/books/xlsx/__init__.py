"""A campaign kept in an .xlsx or .xlsm file."""

from sheets_sync.books.xlsx.book import XlsxBook

__all__ = ["XlsxBook"]
