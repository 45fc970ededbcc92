"""Likely mistakes in a body get a warning, and still run."""

import numpy as np
from programs import command
from reference import assert_same
from samples import ROOT, noise

import cloom

PHOTO = noise((37, 23))
DOUBTFUL = """/// @window src radius=1
/// @param step default=1.5
OP T doubtful(Window src, float step) {
    if (step < 0) return step * at(src, 0, 0);
    return(at(src, step, 0) + 100);
}
"""
RIGHT = """#define HERE 0, 0
/// @window src radius=1
/// @param mode default=0
OP T right(Window src, int mode, Position p) {
    const T v = at(src, HERE), w = at(src, mode > 0, (uint)p.channel);
    const int level = 0.5f * v;
    if (mode == 1) return 255 - v;
    if (mode == 2) return v > level ? WHITE : 0;
    if (mode == 3) return (v + w + 1) / 2;
    if (mode == 4) return (T)(v + 100);
    if (mode == 5) return narrow(at(src, (int)(mode * 0.1f), -1) + 100);
    const bool is_dark = v < 9;
    if (mode == 6) return is_dark;
    if (mode == 7) return UCHAR_MAX;
    return w;
}
"""


def warnings(text):
    return [line for line in text.splitlines() if line.startswith("cloom: ")]


def test_each_mistake_is_named_once_and_from_the_cache_too(tmp_path):
    path = tmp_path / "doubtful.cl"
    path.write_text(DOUBTFUL)
    np.save(tmp_path / "in.npy", PHOTO)
    words = [
        "run",
        "doubtful | flip(0) | doubtful",
        tmp_path / "in.npy",
        "--op",
        path,
        "-o",
        tmp_path / "out.npy",
    ]
    for _ in range(2):
        found = sorted(warnings(command(*words, CLOOM_DEBUG="", CLOOM_CACHE_DIR=tmp_path / "cache").stderr))
        assert [line.split(": warning: ")[0] for line in found] == [
            f"cloom: {path}:{place}" for place in ["4:26", "5:11", "5:20"]
        ]
        assert "may not fit u8" in found[1]
        assert "loses its fraction" in found[2]


def test_a_warning_changes_no_result():
    assert_same(np.asarray(cloom.Operator.from_source(DOUBTFUL)(PHOTO))[:, :-1], PHOTO[:, 1:] + np.uint8(100))


def test_right_files_get_none(capfd):
    own = [cloom.Operator.from_source(RIGHT), cloom.Operator.from_file(ROOT / "examples/tutorial/sharpen.cl")]
    cloom.evaluate(cloom.Pipeline('right | sharpen | median_blur(3) | expr("v + 100")', operators=own)(PHOTO))
    assert capfd.readouterr().err == ""


def test_a_float_result_cannot_wrap(capfd):
    cloom.evaluate(cloom.Operator.from_source("OP T bright(T v) { return v + 100; }")(np.float32(PHOTO)))
    assert capfd.readouterr().err == ""
