"""Run `campaign` from this checkout: python3 scripts/run.py demo"""

import os
import subprocess
import sys

from environment import prepare


def main() -> int:
    command = [str(prepare(with_dev_tools=False)), "-P", "-m", "sheets_sync", *sys.argv[1:]]
    # So that "what to do next" names a command that exists on this computer.
    python = "python" if os.name == "nt" else "python3"
    script = f'"{sys.argv[0]}"' if " " in sys.argv[0] else sys.argv[0]
    try:
        return subprocess.call(
            command, env={**os.environ, "CAMPAIGN_CALLED_AS": f"{python} {script}"}
        )
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
