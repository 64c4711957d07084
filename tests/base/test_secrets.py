import os

from sheets_sync.base import secrets, variables


def test_each_campaign_gets_a_secret_that_only_its_owner_can_read(home):
    made = {secrets.for_a_new_campaign() for _ in range(3)}
    for secret in (*made, *made):
        secrets.keep(secret)
    files = list((home / "secrets").iterdir())
    assert (len(files), {file.read_bytes().strip() for file in files}) == (3, made)
    assert os.name == "nt" or {file.stat().st_mode & 0o777 for file in files} == {0o600}


def test_every_secret_is_known_wherever_it_is_kept(home, monkeypatch):
    added = secrets.add(b"added")
    (home / "secret").write_text("older")
    (home / "secrets" / "from Bob.txt").write_text("dropped in\r\n")
    variables.save(variables.env_file(), {"CAMPAIGN_SECRET": "saved"})
    monkeypatch.setenv("CAMPAIGN_SECRET", " typed ")
    assert secrets.known() == {
        b"older": home / "secret",
        b"added": added,
        b"dropped in": home / "secrets" / "from Bob.txt",
        b"saved": None,
        b"typed": None,
    }
    assert secrets.for_a_new_campaign() == b"typed"


def test_no_secret_that_is_in_use_starts_a_new_campaign(home):
    secrets.add(b"known to the organiser before")
    (home / "secret").write_text("shared by older campaigns")
    assert secrets.for_a_new_campaign() not in secrets.known()


def test_adding_replaces_nothing_and_twice_is_once():
    secrets.add(b"first").write_text("pasted over it")
    assert secrets.add(b"first") == secrets.add(b"first")
    assert set(secrets.known()) == {b"first", b"pasted over it"}


def test_looking_makes_no_home_folder(home):
    assert secrets.find(lambda _: True) is None
    assert not home.exists()
