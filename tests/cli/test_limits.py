"""Each row of docs/limits.md is where the refusals really start."""

import math
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from media import needs
from programs import command
from samples import ROOT
from tiff_writer import write_tiff

import cloom

PIXEL = np.zeros((1, 1), np.uint8)
POINT = "OP T f(T v) { return v; }"
KERNEL = "__kernel void f(__global int* out, int n) {}"
operator = cloom.Operator.from_source


def stated_limits():
    rows = re.findall(r"^\| (.+) \| ([\d^, -]+) \|$", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)

    def number(text):
        base, _, power = text.replace(",", "").partition("^")
        return int(base) ** int(power or 1)

    return {
        what: number(most.split(" - ")[0]) - sum(map(number, most.split(" - ")[1:])) for what, most in rows
    }


def image(width, height=1, batch=1):
    """It takes no memory until it is computed."""
    blank = operator("/// @size size\n/// @param size\nOP uchar f(Sampler v, Size size) { return 0; }")
    return blank(np.zeros((batch, 1, 1, 1), np.uint8) if batch > 1 else PIXEL, (width, height))


def with_pixels(count):
    """As near to a square as rows of 16,384 allow, and no smaller."""
    return image(16384, math.ceil(count / 16384))


def file(content, length=None):
    Path("file").write_bytes(content)
    os.truncate("file", length or len(content))
    return "file"


def saved(width, extension):
    needs(extension)
    cloom.save(np.zeros((1, width), np.uint8), f"a{extension}")


def tiff_of(samples):
    needs(".tif")
    cloom.load(write_tiff("a.tif", np.zeros((1, 1, samples)), 8, "rgb", more_tags={338: [0] * (samples - 3)}))


def npy_with_a_header_of(length):
    header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (1,)}".ljust(length)
    return file(b"\x93NUMPY\2\0" + struct.pack("<I", length) + header + b"a")


def forms(count):
    return "\n".join(f"OP T{n} f(T{n} v) {{ return v; }}" for n in ["", 2, 3, 4, 4][:count])


def table_of(columns):
    np.save("a.npy", np.zeros((1, columns), np.uint8))
    raise cloom.Error(command("run", "in", "a.npy", "-o", "a.csv", status=2 * (columns > 16384)).stderr)


def hough(angles, distances):
    return cloom.hough_lines(image(100, 100), 401 / distances, 1 / 65536, 1, 0, (angles - 0.5) / 65536)


# For each row: what to try with an amount, and words of the refusal.
ATTEMPTS = {
    "bytes in a row of an image": (lambda n: cloom.explain(image(n)), "too large"),
    "rows in a batch of images": (lambda n: cloom.explain(image(1, n)), "too large"),
    "axes of a tensor": (lambda n: cloom.Image(np.zeros((2,) * n, np.uint8)), "axes"),
    "pixels of a picture or a frame": (lambda n: cloom.load(file(f"P5 1 {n} 255\n".encode())), "may have"),
    "bytes of a picture": (lambda n: cloom.file_info(file(b"P5 1 1 255\n", n)), "longer than"),
    "pixels along the side of a frame": (
        lambda n: cloom.VideoReader(file(f"YUV4MPEG2 W{n} H1\n".encode())),
        "65536",
    ),
    "pixels along the side of a GIF": (lambda n: saved(n, ".gif"), "a side"),
    "pixels along the side of a WebP": (lambda n: saved(n, ".webp"), "a side"),
    "samples in a pixel": (tiff_of, "samples a pixel"),
    "bytes in a line": (
        lambda n: cloom.VideoReader(file(b"YUV4MPEG2 W1 H1 X".ljust(n - 1, b"a") + b"\n")),
        "longer than",
    ),
    "bytes of a `.npy` header": (lambda n: cloom.load(npy_with_a_header_of(n)), "header may have"),
    "entries": (lambda n: cloom.load(file(f"LUT_3D_SIZE {n}\n".encode())), "must be 2 to"),
    "pixels along the side of a box": (lambda n: cloom.to_tensor(PIXEL, 8, [0, 0, n, 1]), "with sides of"),
    "pixels along the side of an image": (lambda n: cloom.dft(cloom.convert(image(n), "f32")), "a side"),
    "pixels for `canny`": (lambda n: cloom.canny(with_pixels(n), 1, 2), "may have"),
    "pixels for a [vision]": (lambda n: cloom.fast(with_pixels(n)), "at most"),
    "pixels along the side of a picture": (lambda n: cloom.fast(image(n, 8)), "a side"),
    "rows of a list": (lambda n: cloom.match_descriptors(image(32, n), image(32, 2)), "must have up to"),
    "numbers in a row": (lambda n: cloom.match_descriptors(image(n, 2), image(n, 2)), "must have up to"),
    "pictures in a batch": (lambda n: cloom.orb(image(80, 80, n)), "256"),
    "pictures that are joined": (lambda n: cloom.merge_mertens([PIXEL] * n), "it takes 1 to"),
    "targets": (lambda n: cloom.track_kcf(PIXEL, [[0, 0, 1, 1]] * n), "must have 1 to"),
    "bytes of a cascade": (lambda n: cloom.detect_cascade(PIXEL, file(b"<", n)), "longer than"),
    "angles": (lambda n: hough(n, 1), "there may be"),
    "cells": (lambda n: hough(1024, math.ceil(n / 1024)), "there may be"),
    "bytes of pipeline text": (lambda n: cloom.Pipeline("negate".ljust(n)), "may have"),
    "depth of lists": (lambda n: cloom.Pipeline(f"add({'[' * n}1{']' * n})"), "deep"),
    "depth of brackets": (lambda n: cloom.Pipeline(f"add{'(' * n}1{')' * n}"), "deep"),
    "turns": (lambda n: cloom.Pipeline(f"iterate({n}, negate)"), "from 0 to"),
    "columns of a result": (table_of, "a table may have"),
    # No box is needed after the first.
    "detections": (
        lambda n: np.asarray(cloom.nms_detections(np.zeros((n, 6), np.float32), max_detections=1)),
        "may have",
    ),
    "numbers in a sample": (lambda n: cloom.kmeans(image(n, 2), 1), "there may be"),
    "distance of a drawn": (lambda n: np.asarray(cloom.draw_circles(PIXEL, [n, 0, 1])), "may reach"),
    "radius": (
        lambda n: operator(f"/// @window v radius={n}\nOP T f(Window v) {{ return 0; }}")(PIXEL),
        "radius",
    ),
    "bytes of an operator file": (lambda n: operator(POINT.ljust(n)), "may have"),
    "lines": (lambda n: operator("/// A line.\n" * n + POINT), "may have"),
    "arguments": (
        lambda n: operator(f"OP T f({', '.join(f'T v{i}' for i in range(n))}) {{ return v0; }}"),
        "may have",
    ),
    "`OP` functions": (lambda n: operator(forms(n)), "may have"),
    "terms": (
        lambda n: operator(f"/// @window v radius={'+'.join('0' * n)}\nOP T f(Window v) {{ return 0; }}"),
        "may have",
    ),
    "signs, such": (lambda n: operator(f"OP T f(T v) {{ return v{'+v' * n}; }}"), "may have"),
    "signs and casts": (lambda n: operator(f"OP T f(T v) {{ return {'~' * n}v; }}"), "may have"),
    "bytes of a whole kernel": (
        lambda n: cloom.Kernel.from_file(file(KERNEL.encode().ljust(n))),
        "longer than",
    ),
    # The group is too large, so that it never runs.
    "work-items": (
        lambda n: cloom.Kernel.from_source(KERNEL)(cloom.Output(1, np.int32), 1, range=n, group=1 << 20),
        "work-items, but",
    ),
}


def complaint(attempt, amount):
    try:
        attempt(amount)
    except cloom.Error as error:
        return str(error)
    return ""


@pytest.mark.parametrize(("what", "most"), stated_limits().items())
def test_the_refusal_starts_just_past_the_limit(what, most, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ((attempt, words),) = (each for start, each in ATTEMPTS.items() if what.startswith(start))
    assert words in complaint(attempt, most + 1)
    assert words not in complaint(attempt, most)


def test_every_attempt_has_its_row():
    assert len(stated_limits()) == len(ATTEMPTS)


def test_an_expr_of_100000_terms_is_refused(tmp_path):
    (tmp_path / "long.txt").write_text(f'expr("{"+".join("v" * 100000)}")')
    np.save(tmp_path / "a.npy", PIXEL)
    said = command(
        "run", "-f", tmp_path / "long.txt", tmp_path / "a.npy", "-o", tmp_path / "b.npy", status=2
    ).stderr
    assert "a statement may have 16384 signs" in said
    assert len(said) < 1000
