"""Refuses every connection but loopback, in the tests and in each Python that they start."""

import ipaddress
import sys

LET_THROUGH = {}
"""Host names, each with its addresses. Only the live Google test fills this, while it runs."""


class OffLoopback(BaseException):
    """Not an Exception, so that no retry or error handler can swallow it."""


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_let_through(host):
    return host in LET_THROUGH or any(host in addresses for addresses in LET_THROUGH.values())


def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host) and not is_let_through(host):
        raise OffLoopback(f"a test tried to reach {host}")


sys.addaudithook(refuse_other_hosts)
