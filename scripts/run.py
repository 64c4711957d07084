"""Run `campaign` from this checkout: python3 scripts/run.py demo"""

import os
import subprocess
import sys

from environment import prepare


def main() -> int:
    command = [str(prepare(with_dev_tools=False)), "-P", "-m", "sheets_sync", *sys.argv[1:]]
    # So that "what to do next" names a command that exists on this computer.
    variables = {**os.environ, "CAMPAIGN_CALLED_AS": called_as(sys.argv[0], os.name)}
    try:
        return subprocess.call(command, env=variables)
    except KeyboardInterrupt:
        return 130


def called_as(script: str, system: str) -> str:
    """What starts this script. Python's installer for Windows puts only `py` on the path."""
    python = "py" if system == "nt" else "python3"
    return f'{python} "{script}"' if " " in script else f"{python} {script}"


if __name__ == "__main__":
    sys.exit(main())
