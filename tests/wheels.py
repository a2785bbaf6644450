"""Proves that every pin of the server has a wheel for each platform and Python that the extension is packaged for."""

import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

TOP = Path(__file__).parent.parent
PLATFORMS = json.loads((TOP / "client-vscode/platforms.json").read_bytes())


def lacking(requirements, platform, python):
    """What uv says if it could not install these without building anything. It asks the package index."""
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--no-deps", "--only-binary", ":all:"]
        command += ["--target", empty, "--python-platform", platform, "--python-version", python, "-r", requirements]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return done.stderr if done.returncode else None


def main():
    unfit = {(each["target"], each["python"]) for each in PLATFORMS["unfit"]}
    pairs, failures = [pair for pair in product(PLATFORMS["targets"], PLATFORMS["pythons"]) if pair not in unfit], 0
    for target, python in pairs:
        if problem := lacking(TOP / "server/requirements.txt", PLATFORMS["targets"][target], python):
            failures += 1
            print(f"{target}, Python {python}:\n{problem}")
    print(f"Every pin has a wheel for {len(pairs) - failures} of {len(pairs)} pairs of platform and Python.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
