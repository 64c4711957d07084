"""Field masks, such as "sheets(properties.title,merges)", held as trees: a leaf is None."""

import re

from tests.servers.sheets.errors import require


def parse(text, shape):
    require(text, "At least one field must be listed in 'fields'.")
    if text == "*":
        return dict.fromkeys(shape)
    tree = {}
    for path in _paths(text):
        branch, inner = tree, shape
        for depth, name in enumerate(path, 1):
            inner = inner[0] if isinstance(inner, list) else inner
            require(isinstance(inner, dict) and name in inner, f"Invalid field: {'.'.join(path)}")
            inner = inner[name]
            if depth == len(path):
                branch[name] = None
            elif (branch := branch.setdefault(name, {})) is None:
                break
    return tree


def _paths(text):
    prefixes = [[]]
    for names, opens, closes in re.findall(r"([^,()]+)(\(?)(\)*)", text):
        path = prefixes[-1] + re.split(r"[./]", names)
        if opens:
            prefixes.append(path)
        else:
            yield path
        require(len(closes) < len(prefixes), f"Invalid field mask: {text}")
        del prefixes[len(prefixes) - len(closes) :]
    require(len(prefixes) == 1, f"Invalid field mask: {text}")


def select(message, mask):
    """What a reader who asked for these fields is given."""
    if mask is None:
        return message
    if isinstance(message, list):
        return [select(item, mask) for item in message]
    chosen = {name: select(message[name], mask[name]) for name in mask if name in message}
    return {name: value for name, value in chosen.items() if value != {}}


def updated(old, new, mask):
    """A copy of `old` with these fields taken from `new`, or cleared where `new` lacks them."""
    result = dict(old)
    for name, inner in mask.items():
        value = new.get(name)
        if inner is not None:
            value = updated(old.get(name, {}), value or {}, inner) or None
        if value is None:
            result.pop(name, None)
        else:
            result[name] = value
    return result
