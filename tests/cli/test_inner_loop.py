"""The command with a user's operator: --op, --check, --watch and --trace."""

import json
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from mock_driver import mock
from programs import BUILD, command, report


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("in.npy", np.uint8([[1, 2], [3, 4]]))
    Path("lift.cl").write_text("/// Adds ten.\nOP T lift(T v) { return v + 10; }")


def result():
    return np.load("out.npy").ravel().tolist()


def test_an_operator_runs_and_is_listed():
    Path("job").write_bytes("\ufeff# 提亮\r\nlift\t|\r\n\tlift # 两次\r\n".encode())
    command("run", "-f", "job", "in.npy", "--op", "lift.cl", "-o", "out.npy")
    assert result() == [21, 22, 23, 24]
    assert report("ops", "lift", "--op", "lift.cl")[0]["summary"] == "Adds ten."
    assert "did you mean 'lift'" in command("run", "lfit", "in.npy", "--op", "lift.cl", status=2).stderr


def test_check_fails_and_writes_nothing():
    Path("far.cl").write_text("/// @window src radius=1\nOP T far(Window src) { return at(src, 2, 0); }")
    done = command("run", "far", "in.npy", "--op", "far.cl", "--check", "-o", "out.npy", status=2)
    assert "far.cl: far reads src at the offset (2, 0)" in done.stderr
    assert not Path("out.npy").exists()


def test_watch_follows_saves_and_survives_a_build_error():
    words = [BUILD / "bin/cloom", "run", "lift", "in.npy", "--op", "lift.cl", "--watch", "-o", "out.npy"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as watcher:
        against_a_hang = threading.Timer(300, watcher.kill)
        against_a_hang.start()

        def next_round():
            text = ""
            while "watching" not in text and (line := watcher.stderr.readline()):
                text += line
            return text

        try:
            assert "done" in next_round()
            assert result() == [11, 12, 13, 14]
            Path("lift.cl").write_text("OP T lift(T v) { return w; }")
            assert "lift.cl:1:25: " in next_round()
            assert result() == [11, 12, 13, 14]
            Path("draft").write_text("OP T lift(T v) { return v + 100; }")
            Path("draft").replace("lift.cl")
            assert "done" in next_round()
            assert result() == [101, 102, 103, 104]
        finally:
            against_a_hang.cancel()
            watcher.kill()


def test_watch_needs_a_file():
    assert "--op FILE" in command("run", "negate", "in.npy", "--watch", status=2).stderr


def test_a_trace_has_builds_transfers_and_kernels_in_order():
    command(
        "run",
        "negate | lift",
        "in.npy",
        "--op",
        "lift.cl",
        "-o",
        "out.npy",
        "--trace",
        "trace.json",
        **mock("radeon"),
    )
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    spans = [event for event in events if event["ph"] == "X"]
    steps = [(span["cat"], span["name"], tracks[span["tid"]] == "host") for span in spans]
    # The host builds while the device uploads, so either may start first.
    assert sorted(steps[:2]) == [("build", "build negate..lift", True), ("transfer", "upload", False)]
    assert steps[2:] == [("kernel", "negate..lift", False), ("transfer", "download", False)]
    assert all(span["ts"] >= 0 and span["dur"] >= 0 for span in spans)
    assert "cannot write" in command("run", "sum", "in.npy", "--trace", "no/trace.json", status=1).stderr
