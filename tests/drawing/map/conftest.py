import pytest

from sheets_sync.drawing.map.picture.lettering import Face


@pytest.fixture
def written(monkeypatch):
    """Every line of text that is inked."""
    lines, write = [], Face.write

    def noted(face, text, *how, **more):
        lines.append(text)
        return write(face, text, *how, **more)

    monkeypatch.setattr(Face, "write", noted)
    return lines
