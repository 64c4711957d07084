"""Whom encrypted connections trust: whoever the system does, as its browser would.

Antivirus that scans connections signs them with a root that is only in the system's own store.
"""

import ssl
from typing import TYPE_CHECKING, Any

import truststore

if TYPE_CHECKING:
    from requests import Session

IF_NOT_TRUSTED = (
    "Check this computer's date. If antivirus scans encrypted connections, exempt Python from that."
)


def tls_context() -> ssl.SSLContext:
    """A client's context that has the system check each certificate and name."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def trust_the_system(session: "Session") -> None:
    """Make a session's https connections with `tls_context`."""
    from requests.adapters import HTTPAdapter  # mail alone has no need of requests

    context = tls_context()

    class Adapter(HTTPAdapter):
        def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
            host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
            return host, {**pool, "ssl_context": context}

    session.mount("https://", Adapter())
