"""Installing from a checkout, on computers that these tests do not run on."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from sheets_sync import cli

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


def allows(name, version, **computer):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = [need for need in map(Requirement, project["dependencies"]) if need.name == name]
    needs = [need for need in needs if not need.marker or need.marker.evaluate(computer)]
    return all(version in need.specifier for need in needs)


def test_only_an_intel_mac_is_held_to_the_last_cryptography_with_a_wheel_for_it():
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    assert allows("cryptography", "48.0.1", **intel_mac)
    assert not allows("cryptography", "49.0.0", **intel_mac)
    assert allows("cryptography", "49.0.0", sys_platform="darwin", platform_machine="arm64")
    assert allows("cryptography", "49.0.0", sys_platform="linux", platform_machine="x86_64")


def test_a_dotenv_that_loses_lines_is_not_allowed():
    assert not allows("python-dotenv", "1.2.2")


def test_wheels_are_preferred_and_a_failure_names_the_pythons_without(
    tmp_path, monkeypatch, capsys
):
    import environment

    calls = []

    def failing_pip(command, **_):
        calls.append(command)
        return subprocess.CompletedProcess(command, int("pip" in command), "", "Failed to build")

    monkeypatch.setattr(environment, "STAMP", tmp_path / "installed")
    monkeypatch.setattr(subprocess, "run", failing_pip)
    with pytest.raises(SystemExit):
        environment.prepare(with_dev_tools=False)
    said = capsys.readouterr().err
    assert "--prefer-binary" in calls[-1]
    assert all(words in said for words in ("Failed to build", "32-bit", "Arm"))


def test_hints_name_the_python_that_the_readme_does():
    from run import called_as

    assert called_as(r"my club\run.py", "nt") == r'py "my club\run.py"'
    assert called_as("scripts/run.py", "posix") == "python3 scripts/run.py"


def test_windows_does_not_take_a_name_with_brackets_for_a_pattern(tmp_path, monkeypatch, capsys):
    class Windows:
        """`os`, as click sees it there."""

        name = "nt"

        def __getattr__(self, name):
            return getattr(sys.modules["os"], name)

    monkeypatch.chdir(tmp_path)
    Path("club 2.xlsx").touch()
    monkeypatch.setattr("click.core.os", Windows())
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr(sys, "argv", ["campaign", "status", "club [2027].xlsx"])
    with pytest.raises(SystemExit):
        cli.main()
    assert "There is no file club [2027].xlsx" in capsys.readouterr().err
