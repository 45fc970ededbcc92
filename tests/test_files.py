import cv2
import numpy as np
import pytest
from reference import assert_same
from samples import DTYPES, data_file, noise

import cloom


def read_with_opencv(path):
    pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]


@pytest.mark.parametrize("type", ["u8", "u16"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_png_keeps_every_bit(tmp_path, type, channels):
    image = noise((37, 23), channels, type)
    cloom.save(image, tmp_path / "a b.PNG")
    assert_same(read_with_opencv(tmp_path / "a b.PNG"), image)
    assert_same(cloom.load(tmp_path / "a b.PNG"), image)


@pytest.mark.parametrize("channels", [1, 3])
def test_jpeg_equals_opencvs(tmp_path, channels):
    image = noise((37, 23), channels)
    cloom.save(image, tmp_path / "ours.jpg")
    cv2.imwrite(str(tmp_path / "theirs.jpg"), image if channels == 1 else image[..., ::-1])
    assert_same(cloom.load(tmp_path / "ours.jpg"), read_with_opencv(tmp_path / "theirs.jpg"))


@pytest.mark.parametrize("type", DTYPES)
@pytest.mark.parametrize(
    "shape", [(1,), (5,), (1, 5), (3, 5, 1), (3, 5, 2), (1, 3, 5, 1), (2, 3, 5, 4)], ids=str
)
def test_npy_as_numpy_saves_it(tmp_path, type, shape):
    array = np.arange(np.prod(shape)).reshape(shape).astype(DTYPES[type])
    for saved in (array, np.asfortranarray(array), array.astype(array.dtype.newbyteorder(">"))):
        np.save(tmp_path / "in.npy", saved)
        cloom.save(cloom.load(tmp_path / "in.npy"), tmp_path / "out.npy")
        assert_same(np.load(tmp_path / "out.npy"), array)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(3, bool), "dtype '|b1'"),
        (np.zeros((0, 5)), "at least one pixel"),
        (np.zeros((2, 2, 5)), "1 to 4 channels"),
    ],
)
def test_an_array_that_is_no_image(tmp_path, array, message):
    np.save(tmp_path / "in.npy", array)
    with pytest.raises(cloom.Error) as caught:
        cloom.load(tmp_path / "in.npy")
    assert message in str(caught.value)
    assert "in.npy" in str(caught.value)


@pytest.mark.parametrize(
    ("image", "name", "message"),
    [
        (noise((4, 4), 4), "a.jpg", "cannot hold alpha; write .png"),
        (noise((4, 4), 1, "u16"), "a.jpg", "cannot hold u16"),
        (noise((4, 4), 2), "a.png", "2 channels; write .npy"),
        (noise((4, 4)), "a.gif", "must end in"),
    ],
)
def test_a_format_refuses_what_it_cannot_hold(tmp_path, image, name, message):
    with pytest.raises(cloom.UsageError, match=message):
        cloom.save(image, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_png_suite():
    for path in sorted(data_file("pngsuite").glob("*.png")):
        if path.name.startswith("x"):
            with pytest.raises(cloom.Error, match=path.name):
                cloom.load(path)
            continue
        pixels, expected = np.asarray(cloom.load(path)), read_with_opencv(path)
        # OpenCV drops the transparent colour of a gray picture.
        assert_same(pixels[..., 0] if pixels.ndim > expected.ndim else pixels, expected)


def test_kinds_of_jpeg():
    for path in sorted(data_file("jpeg").glob("*.jpg")):
        assert_same(cloom.load(path), read_with_opencv(path))
