"""What the stand-ins for Google and Discord listen with."""

from http.server import ThreadingHTTPServer


class LoopbackServer(ThreadingHTTPServer):
    """An HTTP server on a free port of this computer."""

    tls = None
    """A test sets this to have servers speak https."""

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        if self.tls:
            self.socket = self.tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self.server_port}"
