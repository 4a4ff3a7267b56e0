"""Where the tests of the Python package find the checkout and the command."""

import json
import subprocess
from pathlib import Path

import interlock

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/reports"
BLEND = ROOT / "tests/text/models/version-1-blend"
PACKAGES = Path(interlock.__file__).parents[1]


def command(*arguments, **options):
    program = PACKAGES.parent / "bin/interlock"
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def command_json(*arguments):
    return json.loads(command(*arguments, "--json"))
