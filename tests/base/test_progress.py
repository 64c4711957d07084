import io
import time

from sheets_sync.base import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_bar_is_shown_only_on_a_terminal_and_only_for_slow_work(monkeypatch):
    def shown(stream, patience):
        monkeypatch.setattr("sys.stderr", stream)
        monkeypatch.setattr(progress, "PATIENCE", patience)
        with progress.progress("Drawing the map", 2) as advance:
            advance(1)
            is_awaited = stream.isatty() and not patience
            while is_awaited and not stream.getvalue():
                time.sleep(0.01)
        return stream.getvalue()

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    assert shown(io.StringIO(), 0) == shown(Terminal(), 600) == ""
    assert "50%" in shown(Terminal(), 0)
