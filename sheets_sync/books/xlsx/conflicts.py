"""The names that sync programs give to the other version when two people save a file at once."""

import re
from pathlib import Path

_CONFLICT = "conflict|konflikt|conflit|конфлікт|конфликт|競合|冲突|衝突|충돌"
_MACHINE = (
    r"pc(?![a-z])|laptop|desktop|notebook|macbook|imac|mac.?(mini|studio|pro)|surface|thinkpad"
)

# Each is all that stands between the workbook's name and its .xlsx.
_ADDITIONS = (
    rf"(?i) ?[(\[].*({_CONFLICT}).*[)\]]",  # Dropbox and Nextcloud, in the user's language
    r"[._](sync-)?conflict-.+",  # Syncthing and ownCloud
    r" ?\(\d{1,3}\)",  # Google Drive
    rf"(?i)-.*({_MACHINE}).*",  # OneDrive adds the computer's name,
)
_ANY_MACHINE = r"-(?=.*[A-Z])[A-Z0-9][A-Z0-9_-]{1,14}(-\d+)?"  # which Windows gives in capitals
_PEOPLES_OWN = re.compile(
    r"(?i)-((old|new|copy|backup|bak|final|test|draft|export|archive|orders|players|secret|season"
    r"|turn|week|round|[vstw](?=\d)|[ivx]+\b)[-_ \d]*)+"
)


def copies_beside(workbook: Path) -> list[Path]:
    """The files in a workbook's folder that are named as conflicted copies of it."""
    try:
        neighbours = sorted(workbook.parent.iterdir())
    except OSError:
        return []
    return [path for path in neighbours if _is_copy_of(workbook, path)]


def is_surely_a_copy(workbook: Path, copy: Path) -> bool:
    """Whether no club would choose such a name, as it might club-AOS.xlsx."""
    return any(re.fullmatch(each, copy.stem.removeprefix(workbook.stem)) for each in _ADDITIONS)


def _is_copy_of(workbook: Path, path: Path) -> bool:
    if path.suffix.lower() != workbook.suffix.lower() or not path.stem.startswith(workbook.stem):
        return False
    addition = path.stem.removeprefix(workbook.stem)
    if _PEOPLES_OWN.fullmatch(addition):
        return False
    return any(re.fullmatch(pattern, addition) for pattern in (*_ADDITIONS, _ANY_MACHINE))
