"""Rewriting a Record as someone who knows the format, but not the secret, could."""

import base64
import hashlib
import json
import zlib


def write_lines(club, lines):
    for _ in club.rows("Record")[2:]:
        club.delete_row("Record", 3)
    club.add("Record", *([line] for line in lines))


def write_record(club, record):
    write_lines(club, record.lines())


def as_json(record):
    return [json.loads(zlib.decompress(base64.b64decode(text))) for text in record.texts]


def sealed(entries, record):
    """The lines of these JSON entries, with a digest that fits and the old signature."""
    texts = [base64.b64encode(zlib.compress(json.dumps(e).encode())).decode() for e in entries]
    digest = hashlib.sha256().hexdigest()
    for text in texts:
        digest = hashlib.sha256((digest + text).encode()).hexdigest()
    seal = f"seal:{digest}:{record.secret_mark}:{record.signature}"
    return ["format:1", seal, *(f"entry:{text}" for text in texts)]


def forge(club, change):
    """`change` edits the list of JSON entries in place."""
    record = club.campaign.record
    entries = as_json(record)
    change(entries)

    def rewrite(workbook):
        workbook["Record"].delete_rows(3, 1000)
        for row, line in enumerate(sealed(entries, record), 3):
            workbook["Record"].cell(row, 1, line)

    club.edit(rewrite)
