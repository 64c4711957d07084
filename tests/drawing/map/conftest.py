import pytest

from sheets_sync.drawing.map.picture.canvas import Canvas


@pytest.fixture
def written(monkeypatch):
    """Every line of text that is drawn, with its left end."""
    lines, draw = [], Canvas.text

    def text(canvas, at, line, face, ink):
        lines.append((line, at))
        draw(canvas, at, line, face, ink)

    monkeypatch.setattr(Canvas, "text", text)
    return lines
