"""Every command that the manual shows, run as written by a club in mid-campaign.

The README's commands for installing need the package index: scripts/check_install.py runs those.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.club import call
from tests.clubs import FIRST_DEADLINE, MONDAY, FileClub

ROOT = Path(__file__).parents[3]
SHEET = "https://docs.google.com/spreadsheets/d/1aBc…/edit"
CLUB = {
    "Settings": f"Setting | Value \n Rules | Conquest \n First deadline | {FIRST_DEADLINE}",
    "Players": "Player | Email \n Ann | ann@club.example \n Eve | eve@club.example",
    "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve \n A3 | Eve",
    "Earnings": "For | Gives | Amount \n win | claims | 1",
    "Claims": "Take | Where \n loser's | adjacent",
    "Results": "Turn | Player | Opponent | Winner \n 1 | Ann | Eve | Ann",
}
ANSWERS = {"setup": "audaan\n\nAnn, Bob\n" + "\n" * 12, "setup club.xlsx": "\n" * 12}


def commands():
    """Those in blocks, and those in the text that name a workbook and so are whole."""
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        text = page.read_text(encoding="utf-8")
        blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL))
        lines = re.findall(r"^campaign (.*)", blocks, re.MULTILINE)
        lines += re.findall(r"`campaign ([^`]*\.xlsx[^`]*)`", text)
        yield from (shlex.join(shlex.split(line, comments=True)) for line in lines)


def fetch_what_it_names(words, home):
    """Put in place the other files that a command speaks of."""
    if "orders.xlsx" in words:
        FileClub("orders.xlsx", {"Orders": "Turn | Player | Targets \n 2 | Ann | A3"})
    if "copy.xlsx" in words:
        shutil.copy("club.xlsx", "copy.xlsx")
    if words[0] == "picture":
        Image.new("RGB", (300, 200), "tan").save("map.jpg")
        if "map.jpg" not in words:
            call("picture", "club.xlsx", "map.jpg")
    if "handover.zip" in words:
        call("secret", "club.xlsx")
        shutil.move(next(home.rglob("*.zip")), "handover.zip")


def interrupt(_):
    raise KeyboardInterrupt


@pytest.mark.long
@pytest.mark.parametrize("command", sorted(set(commands())))
def test_it_works_as_written(command, linux, smtp, discord, home, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    words = shlex.split(command)
    if SHEET in words:
        words[words.index(SHEET)] = request.getfixturevalue("sheet").url
    elif words[0] != "new" or "--like" in words:
        FileClub("club.xlsx", CLUB).run("--through", 1, "--now", MONDAY)
        fetch_what_it_names(words, home)
    if words[0] == "watch":
        monkeypatch.setattr("time.sleep", interrupt)
    result = call(*words, input=ANSWERS.get(command))
    assert result.exit_code == 0, result.output
    assert result.output
