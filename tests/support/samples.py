"""Seeded inputs, and covers of options."""

import itertools
import os
import random
from pathlib import Path

import cv2
import numpy as np
import pytest

import cloom

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("CLOOM_TEST_DATA", ROOT.parent / "shared" / "data"))
# Set by `./dev test all`.
WIDE = bool(os.environ.get("CLOOM_TEST_ALL"))

DTYPES = {
    name: np.dtype(f"{name[0]}{int(name[1:]) // 8}")
    for name in ["u8", "i8", "u16", "i16", "u32", "i32", "f16", "f32", "i64", "f64"]
}
PICTURE_TYPES = [name for name in DTYPES if name != "i64"]
BORDERS = ["reflect101", "reflect", "replicate", "wrap", "constant"]
SCHEDULES = ["patch", "strip", "tile"]
CHANNELS = [1, 2, 3, 4]
# Width and height. Sizes cause no builds, so every case runs on all of them. A row of 255 ends in
# each of the shorter vector loops that a compiler may add.
SIZES = [(1, 1), (2, 3), (7, 1), (1, 9), (16, 16), (37, 23), (131, 70), (255, 3), (2053, 5)]


# OpenCV's Python binding takes a tiny array for a scalar.
ARRAY_SIZES = [size for size in SIZES if size[0] * size[1] > 4 and min(size) > 1]
OPENCV_TYPES = ["u8", "u16", "i16", "f32", "f64"]


def skip_on_llvmpipe(reason):
    if cloom.Device().name.startswith("llvmpipe"):
        pytest.skip(f"llvmpipe {reason}; see docs/devices.md")


def type_name(dtype):
    return "bool" if dtype.kind == "b" else f"{dtype.kind}{8 * dtype.itemsize}"


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"the public test file {name} is not in {DATA}")
    return DATA / name


def opencv_sample(name):
    """A file of Debian's opencv-doc."""
    path = Path("/usr/share/doc/opencv-doc/examples/data", name)
    if not path.exists():
        pytest.skip("opencv-doc is not installed")
    return path


def noise(size, channels=1, type="u8", seed=0):
    """Samples over the type's whole range. Odd widths get rows with gaps between them."""
    width, height = size
    dtype = DTYPES[type]
    rng = np.random.default_rng([seed, width, height, channels])
    shape = (height, width + 3 * (width % 2)) + ((channels,) if channels > 1 else ())
    if dtype.kind == "f":
        return rng.uniform(-1, 2, shape).astype(dtype)[:, :width]
    limits = np.iinfo(dtype)
    samples = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    samples[rng.random(shape) < 0.05] = limits.max
    samples[rng.random(shape) < 0.05] = limits.min
    return samples[:, :width]


def picture(size, channels=1, type="u8", seed=0):
    """Smooth blobs, over the type's range or 0 to 1, in rows with no gaps."""
    coarse = noise((size[0] // 6 + 2, size[1] // 6 + 2), channels, "u8", seed).astype(np.float32)
    smooth = np.clip(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC) / 255, 0, 1)
    if type in ("u32", "i32"):
        # Their white rounds up in f32, past the range.
        smooth = smooth.astype(np.float64)
    return (smooth * white(DTYPES[type])).astype(DTYPES[type])


def white(dtype):
    return 1 if dtype.kind == "f" else np.iinfo(dtype).max


def mask_for(size):
    """About half the pixels, and always the first."""
    mask = noise(size, seed=9) * (noise(size, seed=8) > 127)
    mask[0, 0] = 3
    return mask


def cover(**options):
    """Parametrizes a test so that each value of each option occurs, or in the wider sweeps each pair.

    Those cases run on the device's own schedule, and one more on the other. `schedule=[None]` leaves that
    one out. With no options, the test runs on each schedule by its name. An option such as `type_and_target`
    takes tuples, for values that only go together.
    """
    if not options:
        return pytest.mark.parametrize("schedule", SCHEDULES)
    rng = random.Random(str(options))
    schedules = options.pop("schedule", [None, "other"])
    cases = [[*case, schedules[0]] for case in each_value(rng, options.values())]
    cases += [[*each_value(rng, options.values())[0], schedule] for schedule in schedules[1:]]
    if WIDE:
        cases += other_pairs(rng, [*options.values(), schedules], cases)
    groups = [name.split("_and_") for name in [*options, "schedule"]]
    return pytest.mark.parametrize(
        [name for group in groups for name in group],
        [
            [
                part
                for group, value in zip(groups, case, strict=True)
                for part in (value if group[1:] else [value])
            ]
            for case in cases
        ],
        ids=lambda value: str(value).replace(" ", ""),
    )


def each_value(rng, columns):
    """As many cases as the longest column has values."""
    count = max(map(len, columns), default=1)
    filled = [[value for _ in range(count) for value in rng.sample(each, len(each))] for each in columns]
    return [[column[i] for column in filled] for i in range(count)]


def other_pairs(rng, columns, known):
    """Cases for the pairs that the known ones lack. Both runs then share the driver's cache of programs."""
    everything = list(itertools.product(*(range(len(values)) for values in columns)))

    def pairs(case):
        return set(itertools.combinations(enumerate(case), min(2, len(case))))

    missing = set().union(*map(pairs, everything))
    for case in known:
        missing -= pairs([values.index(value) for values, value in zip(columns, case, strict=True)])
    cases = []
    while missing:
        case = max(
            rng.sample(everything, min(len(everything), 300)), key=lambda each: len(pairs(each) & missing)
        )
        if pairs(case) & missing:
            missing -= pairs(case)
            cases.append([values[i] for values, i in zip(columns, case, strict=True)])
    return cases
