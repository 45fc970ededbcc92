"""Where a device's tuning comes from, and that it changes no result."""

import numpy as np
import pytest
from mock_driver import mock
from programs import MAIN_JOB, command, in_a_process, report
from samples import ROOT, WIDE, noise

import cloom

PHOTO = ROOT / "docs" / "before.jpg"
JOBS = [
    MAIN_JOB,
    "median_blur(5)",
    "erode(5, border=constant, border_value=7) | box_blur([4, 3], border=reflect)",
    "resize(90, 41)",
]
TUNINGS = [
    "pairs=0,widest_patch=4,rows_at_once=2,gather_stack=4,gather_rows=1,group_size=64",
    "pairs=2,widest_patch=16,rows_at_once=3,rows_ahead=2,patch_registers=120,gather_stack=2,gather_rows=8",
]


def run_jobs(folder):
    for channels in (1, 3) if WIDE else (1,):
        for size in [(1, 1), (19, 7), (131, 70)]:
            for i, job in enumerate(JOBS):
                np.save(f"{folder}/{i}-{channels}-{size[0]}.npy", cloom.Pipeline(job)(noise(size, channels)))


@pytest.mark.parity
@pytest.mark.parametrize("schedule", ["patch"])
@pytest.mark.parametrize("tuning", TUNINGS, ids=["narrow", "wide"])
def test_no_tuning_changes_a_result(tuning, tmp_path, force):
    (tmp_path / "own").mkdir()
    in_a_process(run_jobs, str(tmp_path), CLOOM_TUNING=tuning)
    force(None)
    run_jobs(tmp_path / "own")
    for path in (tmp_path / "own").iterdir():
        assert path.read_bytes() == (tmp_path / path.name).read_bytes(), path.name


@pytest.mark.parametrize("schedule", ["patch"])
def test_the_table_falls_back_from_device_to_vendor_to_default():
    def traits(device):
        source = report("explain", "gray | erode(3)", PHOTO, "--source", **mock(device))["kernels"][0][
            "source"
        ]
        return "pair_min(" in source, "int interior" in source

    assert [traits(device) for device in ("h100", "tesla", "radeon")] == [
        (True, True),
        (False, True),
        (False, False),
    ]


def test_tune_stores_what_it_prints_until_it_is_reset(tmp_path):
    own = {"CLOOM_CACHE_DIR": tmp_path, "CLOOM_DEBUG": "no_optimiser", "CLOOM_DEVICE": "cpu"}

    def stored():
        return next(
            data for path in tmp_path.iterdir() if (data := path.read_bytes()).startswith(b"tuning")
        ).decode()

    lines = command("tune", "--side", 32, "--repeats", 1, **own).stdout.splitlines()
    assert lines[-1].startswith("Stored for")
    assert all(line.split()[0] in stored() for line in lines[:-1])

    def schedule(**more):
        return report("explain", "box_blur(7)", PHOTO, **own, **more)["kernels"][0]["schedule"]

    assert schedule() == schedule(CLOOM_TUNING=",".join(line.split()[0] for line in lines[:-1]))
    command("tune", "--reset", **own)
    assert "ring_kilobytes=32,strips_per_unit=8,gather_lanes=16" in stored()


def test_tune_says_at_once_that_it_cannot_store(tmp_path):
    (tmp_path / "file").touch()
    assert (
        "CLOOM_CACHE_DIR"
        in command("tune", status=1, CLOOM_CACHE_DIR=tmp_path / "file", CLOOM_DEBUG="").stderr
    )


def test_an_unknown_setting_is_named():
    assert "'pairs=9' is no setting" in command("devices", status=2, CLOOM_TUNING="pairs=9").stderr
