"""Fixtures for the tests that run the built program and compare it with other people's tools."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    def __init__(self, path):
        self.path = path

    def __call__(self, *args, status=0, **options):
        done = subprocess.run([self.path, *map(str, args)], capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("INTERLOCK_BUILD", ROOT / "build/release")).resolve()


@pytest.fixture(scope="session")
def interlock(build):
    return Program(build / "bin/interlock")


@pytest.fixture(scope="session")
def data():
    if "INTERLOCK_DATA" not in os.environ:
        pytest.skip("INTERLOCK_DATA is not set")
    return Path(os.environ["INTERLOCK_DATA"])
