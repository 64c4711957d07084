import pytest

from sheets_sync.books.google import GoogleBook


@pytest.fixture
def opened(sheet):
    """Reads the sheet afresh, as a new run would."""

    def read():
        book = GoogleBook(sheet.url)
        book.read()
        return book

    return read
