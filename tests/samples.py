"""Seeded inputs, and covers of options."""

import itertools
import os
import random
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("CLOOM_TEST_DATA", ROOT.parent / "shared" / "data"))
# Set by `./dev test all`.
WIDE = bool(os.environ.get("CLOOM_TEST_ALL"))

DTYPES = {
    name: np.dtype(f"{name[0]}{int(name[1:]) // 8}")
    for name in ["u8", "i8", "u16", "i16", "u32", "i32", "f16", "f32", "i64", "f64"]
}
PICTURE_TYPES = [name for name in DTYPES if name != "i64"]
BORDERS = ["reflect101", "reflect", "replicate", "wrap", "constant"]
SCHEDULES = ["patch", "strip"]
CHANNELS = [1, 2, 3, 4]
# Width and height. Sizes cause no builds, so every case runs on all of them.
SIZES = [(1, 1), (2, 3), (7, 1), (1, 9), (16, 16), (37, 23), (131, 70), (2053, 5)]


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"the public test file {name} is not in {DATA}")
    return DATA / name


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


def cover(**options):
    """Parametrizes a test so that each value occurs, and under `./dev test all` each pair of values."""
    rng = random.Random(1)
    options.setdefault("schedule", SCHEDULES)
    everything = list(itertools.product(*(range(len(values)) for values in options.values())))

    def needs(case):
        return set(itertools.combinations(enumerate(case), min(2 if WIDE else 1, len(case))))

    missing = set().union(*map(needs, everything))
    cases = []
    while missing:
        case = max(
            rng.sample(everything, min(len(everything), 300)), key=lambda each: len(needs(each) & missing)
        )
        if needs(case) & missing:
            missing -= needs(case)
            cases.append([values[i] for values, i in zip(options.values(), case, strict=True)])
    return pytest.mark.parametrize(list(options), cases, ids=lambda value: str(value).replace(" ", ""))
