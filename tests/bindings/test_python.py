import inspect
import re
import sys

import numpy as np
import pytest
from programs import BUILD, execute, python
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


def test_signs_are_the_operators():
    a, b = np.uint8([[10, 200, 0]]), np.uint8([[3, 100, 5]])
    x = cloom.Image(a)
    for result, expected in [
        (x + b, [13, 255, 5]),
        (b + x, [13, 255, 5]),
        (x - 20, [0, 180, 0]),
        (300 - x, [255, 100, 255]),
        (b - x, [0, 0, 5]),
        (0.25 * x, [2, 50, 0]),
        (x / b, [3, 2, 0]),
        (500 / x, [50, 2, 0]),
        (x**2, [100, 255, 0]),
        (~x & 15 | 64, [69, 71, 79]),
        (x > b, [255, 255, 0]),
        (x == 200, [0, 255, 0]),
    ]:
        assert_same(result, np.uint8([expected]))
    assert_same(abs(-cloom.Image(np.float32([1.5, -2]))), np.float32([1.5, 2]))
    assert len(cloom.explain((x + 1) * 2 - x)) == 1
    with pytest.raises(TypeError, match="unsupported operand"):
        x + "a"
    with pytest.raises(cloom.UsageError, match="neither true nor false"):
        bool(x > 3)


def test_dlpack_in_and_out():
    class Tensor:
        def __init__(self, array, device):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, lambda: (device, 0)

    array = noise((6, 4), 3)
    assert_same(np.from_dlpack(cloom.negate(Tensor(array, 1))), 255 - array)
    with pytest.raises(cloom.UsageError, match="CUDA's memory"):
        list(cloom.Pipeline("negate").stream([Tensor(array, 2)]))
    with pytest.raises(BufferError, match="takes a copy"):
        cloom.Image(array).__dlpack__(copy=False)


@pytest.mark.parametrize("part", [np.s_[:5, :4], np.s_[4::-1, 1::2]], ids=str)
def test_out_changes_its_own_samples_alone(part):
    whole = noise((8, 6), 3).copy()
    expected = whole.copy()
    expected[part] = 255 - whole[part]
    assert np.shares_memory(cloom.negate(whole[part], out=whole[part]), whole)
    assert_same(whole, expected)
    with pytest.raises(cloom.UsageError, match=r"out must be \(5, 4\) of uint8"):
        cloom.Pipeline("gray")(whole[part], out=whole[part])


def test_other_threads_run_while_one_waits(tmp_path):
    # Loading from a pipe cannot end until this thread has written to it.
    code = f"""
import concurrent.futures, os, cloom
os.mkfifo(path := {str(tmp_path / "pipe")!r})
image = concurrent.futures.ThreadPoolExecutor().submit(cloom.load, path)
with open(path, "wb") as pipe:
    pipe.write(b"P5 1 1 255 a")
assert image.result().shape == (1, 1)
"""
    python(code)


def test_the_stubs_type_a_users_program(tmp_path):
    if not (BUILD / "python/cloom/__init__.pyi").exists():
        pytest.skip("a sanitized build has no stubs")
    pytest.importorskip("mypy")
    program = """import cloom
low, high = cloom.min_max(cloom.gaussian_blur(cloom.load("a.png"), 5, border="wrap") + 1)
cloom.gaussian_blur(low, 5, border="warp")
"""
    words = ["-m", "mypy", "--config-file=", "--strict", f"--cache-dir={tmp_path}", "-c", program]
    errors = execute(sys.executable, *words, status=1, PYTHONPATH=BUILD / "python").stdout
    assert re.findall(r":(\d+): error", errors) == ["3"]
