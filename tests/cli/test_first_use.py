"""Building kernels in advance, and saying that a build takes long."""

import os
import pty
import subprocess

import numpy as np
from mock_driver import mock
from programs import BUILD, command, report
from samples import ROOT, noise

import cloom

PHOTO = ROOT / "docs/before.jpg"


def test_warm_fills_the_cache_for_a_later_run(tmp_path):
    cache = {"CLOOM_CACHE_DIR": tmp_path, "CLOOM_DEBUG": ""}
    assert command("warm", "gray | negate", PHOTO, **cache).stdout.endswith(": 1; already in the cache: 0\n")
    assert report("bench", "gray | negate", PHOTO, "--repeats", 1, **cache)["programs_built"] == 0


def test_a_warm_pipeline_builds_nothing_for_later_frames():
    pipeline = cloom.Pipeline("convert(i16, 3, 1) | absdiff(previous) | max(other)")
    other = noise((16, 16), 2, "i16")
    pipeline.warm(noise((16, 16), 2), other=other)
    built = cloom.counters().programs_built
    assert len(list(pipeline.stream([np.zeros((16, 16, 2), np.uint8)] * 3, other=other))) == 3
    assert cloom.counters().programs_built == built


def test_a_slow_build_says_so_on_a_terminal_alone():
    words, slow = ("warm", "negate", PHOTO), mock("radeon,build_ms=1500")
    screen, terminal = pty.openpty()
    environment = os.environ | {name: str(value) for name, value in slow.items()}
    subprocess.run([BUILD / "bin/cloom", *words], stderr=terminal, env=environment, check=True)
    os.close(terminal)
    assert b"cloom: building kernels for " in os.read(screen, 4096)
    os.close(screen)
    assert command(*words, **slow).stderr == ""
