"""Runs the built programs, and Python, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from samples import ROOT

BUILD = Path(os.environ.get("CLOOM_TEST_BUILD", ROOT / "build"))
MAIN_JOB = "gray | gaussian_blur(5) | sobel_magnitude | threshold(40)"


def execute(*words, status=0, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        [str(word) for word in words],
        capture_output=True,
        text=True,
        errors="replace",
        env=environment,
        timeout=800,
    )
    assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return done


def command(*words, **options):
    return execute(BUILD / "bin" / "cloom", *words, **options)


def report(*words, **options):
    return json.loads(command(*words, "--json", **options).stdout)


def in_a_process(function, *arguments, **options):
    """Calls a function of a test module in a Python of its own, where the drivers start anew."""
    folder = str(Path(function.__code__.co_filename).parent)
    start = f"import sys; sys.path.append({folder!r}); from {function.__module__} import {function.__name__}"
    return python(f"{start} as f; f(*{arguments!r})", **options)


def python(code, **options):
    return execute(
        sys.executable, "-c", code, PYTHONPATH=f"{BUILD / 'python'}:{ROOT / 'tests/support'}", **options
    )
