"""What the tests of files share: codecs that a build may lack, and reading a picture in both ways."""

import functools
import tempfile
from pathlib import Path

import numpy as np
import pytest
from programs import command
from reference import assert_same

import cloom


@functools.cache
def _lack_for(extension):
    image = np.zeros((2, 2), np.float32 if extension in (".exr", ".pfm") else np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        try:
            if extension == ".mkv":
                cloom.VideoWriter(Path(folder, "a.mkv"))
            elif extension not in (".ppm", ".npy"):
                cloom.save(image, Path(folder, f"a{extension}"))
        except cloom.Error as error:
            if "built without" not in str(error):
                raise
            return str(error)
    return None


def needs(*extensions):
    """Skips the test if this build lacks the library for such files."""
    for extension in extensions:
        if lack := _lack_for(extension):
            pytest.skip(lack)


def loaded(path, as_stored=False):
    """The pixels of a file, which Python and the command must agree on."""
    pixels = np.asarray(cloom.load(path, as_stored=as_stored))
    copy = Path(path).with_name("by the command.npy")
    command("run", "in", path, "-o", copy, *["--as-stored"] * as_stored)
    assert_same(np.load(copy), pixels)
    copy.unlink()
    return pixels


def refusal_of(path):
    """Why Python and the command both refuse a file."""
    with pytest.raises(cloom.Error, match=Path(path).name) as caught:
        cloom.load(path)
    assert str(caught.value) in command("run", "sum", path, status=1).stderr
    return str(caught.value)
