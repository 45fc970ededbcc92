import cv2
import numpy as np
import pytest
from bounds import check, types_of
from declarations import meets
from mock_driver import mock
from programs import in_a_process
from reference import narrow
from samples import CHANNELS, cover, noise

import cloom

pytestmark = pytest.mark.parity

MODES = {
    "nearest": cv2.INTER_NEAREST,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "area": cv2.INTER_AREA,
    "lanczos4": cv2.INTER_LANCZOS4,
    "linear_exact": cv2.INTER_LINEAR_EXACT,
    "nearest_exact": cv2.INTER_NEAREST_EXACT,
}
CHANGES = [
    ((1, 1), (5, 3)),
    ((7, 5), (1, 1)),
    ((37, 23), (37, 23)),
    ((37, 23), (80, 51)),
    ((131, 70), (87, 46)),
    ((131, 70), (200, 31)),
    ((66, 42), (33, 21)),
    ((66, 42), (22, 7)),
    ((2053, 5), (411, 9)),
]


@meets("resize")
@cover(type=types_of("resize"), channels=CHANNELS, interpolation=list(MODES))
def test_resize(type, channels, interpolation):
    for size, new_size in CHANGES:
        image = noise(size, channels, type)
        source = image.copy() if type in ("u8", "u16", "i16", "f32") else image.astype(np.float64)
        expected = narrow(cv2.resize(source, new_size, interpolation=MODES[interpolation]), image.dtype)
        whole_blocks = size[0] % new_size[0] == 0 and size[1] % new_size[1] == 0
        result = cloom.resize(image, *new_size, interpolation)
        check(
            "resize",
            result,
            expected,
            2,
            interpolation=interpolation,
            src=type,
            factor="whole" if whole_blocks else "fractional",
        )


@cover(channels=CHANNELS, interpolation=list(MODES), schedule=[None])
def test_resize_of_bytes_which_opencv_does_in_whole_numbers(channels, interpolation):
    test_resize("u8", channels, interpolation)


@meets("thumbnail")
@cover(type=types_of("thumbnail"), channels=[4, 3, 1], schedule=[None])
def test_thumbnail(type, channels):
    for size, box, fitted in [
        ((131, 70), 50, (50, 27)),
        ((70, 131), (90, 20), (11, 20)),
        ((2053, 5), 64, (64, 1)),
        ((7, 5), 64, (7, 5)),
    ]:
        image = noise(size, channels, type)
        image = np.abs(image) + image.dtype.type(0.01) if image.dtype.kind == "f" else image | 1
        real = image.astype(np.float64)
        if channels == 4:
            real[..., :3] *= real[..., 3:]
        small = cv2.resize(real, fitted, interpolation=cv2.INTER_AREA)
        if channels == 4:
            small[..., :3] /= small[..., 3:]
        check("thumbnail", cloom.thumbnail(image, box), narrow(small, image.dtype))


@pytest.mark.parametrize(("width", "new_width", "position", "source"), [(14, 18, 9, 6), (500, 480, 120, 125)])
def test_nearest_takes_coordinates_from_doubles(width, new_width, position, source):
    ramp = np.arange(width, dtype=np.uint16)[None]
    assert np.asarray(cloom.resize(ramp, new_width, 1, "nearest"))[0, position] == source


def test_resize_treats_alpha_as_any_channel_and_thumbnail_weighs_by_it():
    pair = np.uint8([[[255] * 4, [0] * 4]])
    assert np.asarray(cloom.resize(pair, 1, 1)).tolist() == [[[128] * 4]]
    assert np.asarray(cloom.thumbnail(pair, 1)).tolist() == [[[255, 255, 255, 128]]]


def save_enlargements(path):
    images = [noise((37, 23), 3, type) for type in ("u8", "i16", "f32")]
    steps = ["pyr_up", "resize(50, 61)", "resize(50, 30, cubic)"]
    np.savez(path, *(cloom.Pipeline(text)(image) for image in images for text in steps))


def test_a_gpus_enlargements_agree_with_a_cpus(tmp_path):
    in_a_process(save_enlargements, str(tmp_path / "gpu.npz"), **mock("tesla"))
    save_enlargements(tmp_path / "own.npz")
    for ours, theirs in zip(
        *(np.load(tmp_path / name).values() for name in ("own.npz", "gpu.npz")), strict=True
    ):
        assert np.array_equal(ours, theirs)
