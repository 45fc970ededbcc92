"""CUDA's tensors, in and out: on a mock of its driver, and with PyTorch, CuPy and JAX on a GPU."""

import ctypes

import numpy as np
import pytest
from mock_driver import controls, mock
from programs import BUILD, MAIN_JOB, in_a_process
from reference import assert_same
from samples import noise

import cloom

CPU, CUDA = 1, 2
ON_MOCKS = mock("h100;h100,name=Second") | {"LD_LIBRARY_PATH": BUILD / "tests/mock/libraries"}


class Relabelled:
    """The mock's memory is the host's, so a tensor changes sides by its label alone."""

    def __init__(self, array, kind=CUDA, ordinal=0):
        self.array, self.place, self.streams = array, (kind, ordinal), []

    def __dlpack_device__(self):
        return self.place

    def __dlpack__(self, stream=None, **_):
        self.streams.append(stream)
        capsule, open_capsule = self.array.__dlpack__(), ctypes.pythonapi.PyCapsule_GetPointer
        open_capsule.restype = ctypes.c_void_p
        (ctypes.c_int * 2).from_address(open_capsule(ctypes.py_object(capsule), b"dltensor") + 8)[:] = (
            self.place
        )
        return capsule


def on_the_host(image):
    return np.from_dlpack(Relabelled(image.cuda(), CPU))


def views_of(array):
    """It has three axes."""
    return [array, array[2:-3, 5:], array[..., 1], array[None], array[::2], array[3, 4, 0:1]]


def round_trips():
    photo, edges, driver = noise((64, 37), 3), cloom.Pipeline(MAIN_JOB), controls()
    tensor = Relabelled(photo)
    result = edges(tensor)
    assert tensor.streams == [1]
    assert (result.device.name, result.cuda().__dlpack_device__()) == ("Second", (CUDA, 0))
    assert cloom.Image(Relabelled(photo, ordinal=1)).cuda().__dlpack_device__() == (CUDA, 1)
    expected, kernels = np.asarray(edges(photo)), cloom.counters().kernels_launched
    moves = [driver.mock_calls(f"clEnqueue{each}Buffer".encode()) for each in ("Read", "Write", "Map")]
    assert_same(on_the_host(edges(tensor)), expected)
    assert cloom.counters().kernels_launched == kernels + 1
    assert moves == [
        driver.mock_calls(f"clEnqueue{each}Buffer".encode()) for each in ("Read", "Write", "Map")
    ]

    floats = noise((20, 12), 3, "f32")
    for view in [*views_of(floats), floats[::-1], photo.transpose(2, 0, 1), photo > 99]:
        assert_same(on_the_host(cloom.Image(Relabelled(view))), view)
    assert on_the_host(cloom.fast(Relabelled(photo[..., 0] * 0))).shape == (0, 3)
    assert driver.mock_acquired_objects() == driver.mock_calls(b"CUDA contexts") == 0


def test_round_trips_on_a_mock():
    in_a_process(round_trips, **ON_MOCKS)


def memory_is_reused():
    driver, frames = controls(), [noise((64, 37), seed=i) for i in range(3)]
    kept = [on_the_host(cloom.negate(Relabelled(frame))) for frame in frames]
    blocks = driver.mock_calls(b"cuMemCreate")
    for _ in range(20):
        on_the_host(cloom.negate(Relabelled(frames[0])))
    assert driver.mock_calls(b"cuMemCreate") <= blocks + 1
    assert_same(np.stack(kept), 255 - np.stack(frames))
    # The mock has 64 MiB, so the idle blocks of other sizes must go.
    for rows in (6, 12, 24, 40):
        cloom.Image(Relabelled(np.zeros((rows << 10, 1024), np.uint8)))
    with pytest.raises(cloom.Error, match="cuMemCreate failed: out of memory"):
        cloom.Image(Relabelled(np.zeros((70 << 10, 1024), np.uint8)))
    with pytest.raises(cloom.UsageError, match="no type for"):
        cloom.Image(Relabelled(np.zeros(3, np.complex64)))
    with pytest.raises(BufferError, match="shared in place"):
        cloom.Image(frames[0]).cuda().__dlpack__(dl_device=(CPU, 0))


def test_memory_is_reused_on_a_mock():
    in_a_process(memory_is_reused, **ON_MOCKS)


def refusals():
    with pytest.raises(cloom.UsageError, match="CUDA's GPU 0, which no OpenCL device here shares"):
        cloom.negate(Relabelled(noise((8, 8))))
    with pytest.raises(cloom.UsageError, match="whose memory CUDA cannot share"):
        cloom.Image(noise((8, 8))).cuda()


def test_another_vendors_gpu_says_so():
    in_a_process(refusals, **mock("radeon"))


def library(name):
    if "NVIDIA" not in cloom.Device().vendor:
        pytest.skip("the device is no NVIDIA GPU")
    return pytest.importorskip(name)


@pytest.mark.parametrize("name", ["torch", "cupy", "jax.numpy"])
def test_each_librarys_tensors(name, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    module = library(name)
    for array in (noise((64, 37), 3), noise((64, 37), 3, "f16"), noise((64, 37), 3, "f32")):
        tensor = module.asarray(array, device="cuda") if name == "torch" else module.asarray(array)
        for view, expected in zip(views_of(tensor), views_of(array), strict=True):
            result = module.from_dlpack(cloom.negate(view).cuda())
            assert result.__dlpack_device__()[0] == CUDA
            assert result.tolist() == np.asarray(cloom.negate(expected)).tolist()


def test_a_side_stream_is_waited_for():
    torch = library("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor, sums = torch.zeros((1000, 1000), dtype=torch.uint8, device="cuda"), []
        for level in range(20):
            torch.cuda._sleep(2_000_000)
            result = torch.from_dlpack(cloom.negate(tensor.fill_(level)).cuda())
            torch.cuda._sleep(2_000_000)
            sums.append(result.sum())
            del result
        assert [each.item() for each in sums] == [(255 - level) * 10**6 for level in range(20)]
