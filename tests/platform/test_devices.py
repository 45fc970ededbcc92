"""Which device is chosen, and that its limits are kept."""

import numpy as np
import pytest
from mock_driver import controls, mock
from programs import MAIN_JOB, command, in_a_process, python, report
from reference import assert_same, main_job
from samples import noise

import cloom

RADEON = "AMD Radeon (TM) R9 M375 (Capeverde)"


def chosen(devices, *flags, **variables):
    (device,) = (each for each in report("devices", *flags, **mock(devices) | variables) if each["default"])
    return device["name"]


def check_main_job(name):
    assert name in cloom.Device().name
    for size in [(1, 1), (7, 1), (512, 512)]:
        photo = noise(size, 3).copy() // 4
        assert_same(cloom.Pipeline(MAIN_JOB)(photo), main_job(photo))
        assert_same(cloom.sum(photo), photo.sum(axis=(0, 1), dtype=np.int64))
        assert (
            np.asarray(cloom.histogram(photo))[:, 0].tolist()
            == np.bincount(photo[..., 0].ravel(), minlength=256).tolist()
        )


@pytest.mark.parametrize("selector", ["", "amd"])
def test_the_radeon_behind_an_integrated_gpu_runs_the_main_job(selector):
    in_a_process(check_main_job, RADEON, **mock("intel_gpu;radeon") | {"CLOOM_DEVICE": selector})


@pytest.mark.parametrize("limits", ["group=64", "group=1", "side=2,local=1024"])
def test_small_work_groups_give_the_same_bits(limits):
    in_a_process(check_main_job, "Mali", **mock(f"mali,{limits}"))


@pytest.mark.parametrize(
    ("selector", "part"),
    [
        ("AMD", "M375"),
        ("m375", "M375"),
        ("capeverde", "M375"),
        ("gpu:1", "HD Graphics"),
        ("intel", "HD Graphics"),
        ("intel:cpu", "i7"),
        ("2", "i7"),
    ],
)
def test_a_selector_means_the_same_everywhere(selector, part):
    devices = "intel_gpu;intel_cpu;radeon"
    assert part in chosen(devices, "--device", selector)
    assert part in chosen(devices, CLOOM_DEVICE=selector)
    assert part in python(f"import cloom; print(cloom.Device({selector!r}))", **mock(devices)).stdout


def test_no_match_lists_what_there_is():
    message = command("devices", "--device", "nvidia", status=1, **mock("intel_gpu;radeon")).stderr
    assert f"no device matches 'nvidia'; the devices are:\n  0: {RADEON}" in message


@pytest.mark.parametrize("first", ["tesla,devices=0", "tesla,available=0", "clover"])
def test_what_cannot_be_used_is_skipped(first):
    assert "HD Graphics" in chosen(f"{first};intel_gpu")


def test_verbose_tells_limits_and_shared_memory():
    text = command("devices", "--verbose", **mock("mali;radeon")).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert [line for line in lines if line.startswith("shared")] == [
        "shared with the host no",
        "shared with the host yes",
    ]
    assert {"work-group 384, at most 256x256x256", "extensions cl_khr_fp16"} <= set(lines)


def use_two_devices():
    radeon, mali = cloom.devices()
    assert (mali.largest_work_group, "cl_khr_fp64" in mali.extensions) == (384, False)
    photo = noise((37, 23))
    here, there = cloom.negate(photo), cloom.Image(photo, mali)
    with pytest.raises(cloom.UsageError, match="must be on one device"):
        cloom.add(here, there)
    for total, device in [
        (cloom.add(here.to("mali"), there), mali),
        (cloom.add(here, there.to(radeon)), radeon),
    ]:
        assert total.device == device
        assert_same(total, np.full_like(photo, 255))
    with pytest.raises(cloom.UsageError, match="Mali-G71 lacks cl_khr_fp64"):
        cloom.Operator.from_source("OP T half_of(T v) { return (double)v / 2; }")(there)


def test_images_move_between_devices_on_request():
    in_a_process(use_two_devices, **mock("mali;radeon"))


def make_windows_on_each_default():
    expected = np.sqrt(np.outer(np.hanning(5), np.hanning(9)))
    for device in cloom.devices() * 2:
        cloom.set_default_device(device)
        window = cloom.create_hanning_window((9, 5))
        assert window.device == device
        np.testing.assert_allclose(window, expected, atol=1e-6)


def test_a_repeated_call_with_no_image_follows_the_default_device():
    in_a_process(make_windows_on_each_default, **mock("mali;radeon"))


def transfers(folder):
    def count():
        names = [f"clEnqueue{way}Buffer{rows}" for way in ("Read", "Write") for rows in ("", "Rect")]
        return sum(controls().mock_calls(name.encode()) for name in names)

    cloom.save(cloom.negate(cloom.load(f"{folder}/in.npy")), f"{folder}/out.npy")
    for_files, photo = count(), np.load(f"{folder}/in.npy")
    assert_same(np.asarray(cloom.Image(photo)), photo)
    print(for_files, count() - for_files)


@pytest.mark.parametrize(("device", "count"), [("mali", "0 2"), ("radeon", "2 8")])
def test_shared_memory_takes_no_copy_and_other_memory_goes_in_pinned_pieces(tmp_path, device, count):
    photo = noise((1501, 1500), 3)
    np.save(tmp_path / "in.npy", photo)
    assert in_a_process(transfers, str(tmp_path), **mock(device)).stdout.strip() == count
    assert_same(np.load(tmp_path / "out.npy"), 255 - photo)


def run_long_work():
    photo = noise((1024, 1024))
    expected = np.maximum.accumulate(np.sort(photo), axis=1)[:, np.minimum(np.arange(1024) + 150, 1023)]
    assert_same(cloom.dilate(np.sort(photo), (301, 1)), expected)
    assert cloom.counters().kernels_launched == 3


def test_long_work_is_split_for_the_watchdog():
    in_a_process(run_long_work, **mock("mali,units=1"))
