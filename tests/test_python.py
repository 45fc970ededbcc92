import inspect

import numpy as np
import pytest
from programs import python
from reference import assert_same
from samples import noise

import cloom


@pytest.mark.parametrize(
    "view",
    [
        np.s_[:],
        np.s_[2:9, 3:8],
        np.s_[::2],
        np.s_[::-1],
        np.s_[:, ::3],
        np.s_[..., ::-1],
        np.s_[..., 1],
        np.s_[4, :, 0],
        np.s_[None, 1:3],
    ],
    ids=str,
)
def test_arrays_of_any_strides(view):
    array = noise((12, 10), 3, "u16")[view]
    image = cloom.Image(array)
    assert (image.shape, image.dtype) == (array.shape, array.dtype)
    assert_same(image, array)


def test_unusual_arrays():
    assert_same(cloom.Image(np.arange(5, dtype=">u2")), np.arange(5, dtype=np.uint16))
    repeated = np.broadcast_to(np.uint8([1, 2, 3]), (4, 3))
    assert_same(cloom.Image(repeated), repeated)
    with pytest.raises(cloom.UsageError, match="no type for complex64"):
        cloom.Image(np.zeros(3, np.complex64))


def test_an_image_is_a_copy():
    array = np.uint8([1, 2])
    result = cloom.negate(array)
    array[:] = 0
    assert np.asarray(result).tolist() == [254, 253]


def test_signatures_come_from_the_schema():
    assert (
        str(inspect.signature(cloom.gaussian_blur))
        == "(src, ksize, sigma=0.0, sigma_y=0.0, *, border='reflect101', border_value=0.0)"
    )
    assert "Gaussian" in cloom.gaussian_blur.__doc__


def test_numpy_values_as_arguments():
    assert_same(cloom.convert(np.uint8([3]), np.float32, scale=np.int64(2)), np.float32([6]))


def test_errors_are_pythons_too():
    with pytest.raises(ValueError, match="gray: there is no parameter 'strength'"):
        cloom.gray(noise((2, 2)), strength=1)
    with pytest.raises(cloom.Error, match="no device matches"):
        cloom.Image([1.0], device="abacus")


def test_a_global_image_at_exit():
    assert python("import cloom; x = cloom.negate([0.25]); cloom.evaluate(x)").stderr == ""
