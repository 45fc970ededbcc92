"""`--device all`, on three mock devices."""

import json

import numpy as np
import pytest
from mock_driver import mock
from programs import command
from reference import assert_same
from samples import noise

import cloom

THREE = mock("radeon;tesla;intel_cpu")
FRAMES = [noise((32, 20), seed=i) for i in range(12)]
RAW = ["in.raw", "--raw", "gray", "--size", "32x20"]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for i, frame in enumerate(FRAMES):
        cloom.save(frame, f"in/{i:02}.png")
    np.stack(FRAMES).tofile("in.raw")


def builds(*words):
    """Each device builds the kernel for itself."""
    command("run", *words, "--with", "b=in/00.png", "--trace", "trace.json", **THREE)
    with open("trace.json") as file:
        return sum(event.get("cat") == "build" for event in json.load(file)["traceEvents"])


def test_a_folder_is_spread():
    assert builds("bitwise_xor(b)", "in", "-o", "out/", "--device", "all") == 3
    for i, frame in enumerate(FRAMES):
        assert_same(cloom.load(f"out/{i:02}.png"), frame ^ FRAMES[0])
    printed = command("run", "sum", "in", "--jsonl", "--device", "all:gpu", **THREE).stdout
    assert printed == command("run", "sum", "in", "--jsonl").stdout


@pytest.mark.parametrize(("selector", "count"), [("all", 3), ("all:gpu", 2), ("gpu", 1)])
def test_frames_are_dealt_out_and_come_back_in_order(selector, count):
    assert builds("bitwise_xor(b)", *RAW, "-o", "out.raw", "--device", selector) == count
    assert_same(np.fromfile("out.raw", np.uint8), (np.stack(FRAMES) ^ FRAMES[0]).ravel())


def test_a_pipeline_that_remembers_needs_one_device():
    done = command("run", "absdiff(previous)", *RAW, "-o", "out.raw", "--device", "all", status=2, **THREE)
    assert "they must all be on one device" in done.stderr
