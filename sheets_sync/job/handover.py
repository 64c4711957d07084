"""Handing a campaign over: one file, with its secret, contacts and picture, and nothing else."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from sheets_sync.base import home, limits, secrets
from sheets_sync.base.errors import Unusable
from sheets_sync.books.folder import PRIVATE_FILE, keep_private_files, private_files
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.job.audience import kept_records

_SECRET = "secret"
_LONGEST_SECRET = 100_000


def pack(campaign: Campaign, secret: bytes) -> Path:
    """Write the file, in the campaign's own folder."""
    folder, packed = campaign.own_folder, BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in {_SECRET: secret, **private_files(folder)}.items():
            archive.writestr(name, data)
    home.write(folder / "handover.zip", packed.getvalue())
    return folder / "handover.zip"


def take_on(campaign: Campaign, file: Path) -> Path:
    """Keep what a file holds, be it a packed one or a bare secret. Returns the secret's file."""
    contents = _contents(file)
    secret = contents.pop(_SECRET, b"").strip()
    if not campaign.record.knows_secret(secret):
        raise Unusable(
            "That file does not hold this campaign's secret, so nothing was added. On the computer "
            "that ran the campaign, this makes the right file: `campaign secret BOOK`."
        )
    keep_private_files(campaign.own_folder, contents)
    return secrets.add(secret)


def others_signed_with(secret: bytes, campaign: Campaign) -> list[str]:
    """This computer's other campaigns that have the same secret, as older ones do."""
    names: dict[str, str] = {}
    for folder, record in kept_records(campaign.folder):
        seen = folder.last_seen()
        if record.knows_secret(secret) and record.campaign_id != campaign.record.campaign_id:
            names[record.campaign_id] = seen.copy_of or seen.place or folder.label
    return list(names.values())


def _contents(file: Path) -> dict[str, bytes]:
    """What is ours in the file, by name. Empty if it is damaged or far too large."""
    try:
        if not is_zipfile(file):
            with file.open("rb") as bare:
                return {_SECRET: bare.read(_LONGEST_SECRET)}
        with ZipFile(file) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.FILE_BYTES:
                return {}
            names = (n for n in archive.namelist() if n == _SECRET or PRIVATE_FILE.fullmatch(n))
            return {name: archive.read(name) for name in names}
    except (OSError, BadZipFile, RuntimeError, EOFError, zlib.error):
        return {}
