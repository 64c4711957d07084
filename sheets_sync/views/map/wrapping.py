"""Breaking text into lines, by whatever measures its width."""

from collections.abc import Callable, Iterator

Measure = Callable[[str], float]


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """Breaks between words, and within a word only when it is wider than a whole line."""
    if "\n" not in text and measure(text) <= width:
        return [text]
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            if line and measure(f"{line} {word}") <= width:
                line = f"{line} {word}"
                continue
            if line:
                lines.append(line)
            *whole_lines, line = _pieces(word, width, measure)
            lines += whole_lines
        lines.append(line)
    return lines


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _pieces(word: str, width: float, measure: Measure) -> Iterator[str]:
    start = 0
    if measure(word) > width:
        for end in range(1, len(word)):
            if measure(word[start : end + 1]) > width:
                yield word[start:end]
                start = end
    yield word[start:]
