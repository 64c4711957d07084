"""A root that only the system trusts, as with antivirus that scans encrypted connections."""

import ssl

import pytest

from sheets_sync.base.errors import TryLater
from sheets_sync.books.google import GoogleBook
from sheets_sync.books.google.connection import try_sign_in
from sheets_sync.delivery.channels import try_discord


@pytest.fixture
def scanned(mail_authority, monkeypatch, tmp_path):
    """Gives each server that starts later a certificate. Calling it makes the system trust them."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    mail_authority.issue_cert("127.0.0.1").configure_cert(tls)
    monkeypatch.setattr("tests.servers.http.LoopbackServer.tls", tls)
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    root = tmp_path / "root.pem"
    mail_authority.cert_pem.write_to_path(root)
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(root))


def test_google_is_reached_once_the_system_trusts_the_root(scanned, sheet):
    for attempt in (try_sign_in, GoogleBook(sheet.url).read):
        with pytest.raises(TryLater, match=r"trusted connection.*antivirus"):
            attempt()
    scanned()
    book = GoogleBook(sheet.url)
    book.read()
    assert list(book.titles) == ["Sheet1"]


def test_discord_is_reached_once_the_system_trusts_the_root(scanned, discord):
    with pytest.raises(TryLater, match=r"trusted connection.*antivirus"):
        try_discord()
    scanned()
    assert "Herald" in try_discord()
