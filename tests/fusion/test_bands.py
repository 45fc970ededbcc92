"""Images past the largest allocation."""

import hashlib

import numpy as np
import pytest
from graphs import random_graph
from mock_driver import mock
from programs import MAIN_JOB, in_a_process
from samples import ROOT, WIDE, noise

import cloom

PIPELINES = [
    MAIN_JOB,
    "box_blur([3, 61], border=reflect) | sobel(0, 1, border=wrap)",
    "negate | resize(301, 811, cubic) | resize(300, 233, area) | resize(150, 500) | resize(99, 499, nearest)",
    "median_blur(9) | erode([12, 33], border=wrap) | gaussian_blur([1, 51], 9) | pyr_down",
    "gray | median_blur(33)",
    "convert(f32, 0.37) | sum",
    "histogram(7)",
]


def print_digest(text, shape, banded):
    photo = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    result = cloom.Pipeline(text)(photo)
    assert any("in bands" in kernel.schedule for kernel in cloom.explain(result)) == banded
    print(hashlib.sha256(np.asarray(result)).hexdigest())


def assert_no_seams(device, allocation, *arguments):
    whole = in_a_process(print_digest, *arguments, False, **mock(device)).stdout
    assert (
        in_a_process(print_digest, *arguments, True, **mock(f"{device},allocation={allocation}")).stdout
        == whole
    )


@pytest.mark.parametrize("device", ["radeon", "intel_cpu"])
def test_a_blur_of_2048x2048_in_allocations_of_1_mib(device):
    assert_no_seams(device, 2**20, "gaussian_blur(5)", (2048, 2048))


@pytest.mark.parametrize("device", ["radeon", "intel_cpu"])
@pytest.mark.parametrize("text", PIPELINES, ids=lambda text: text[:12])
def test_bands_change_no_bit(device, text):
    assert_no_seams(device, 150_000, text, (2, 401, 203, 3))


def print_graphs(seeds):
    for seed in seeds:
        print(hashlib.sha256(b"".join(random_graph(seed).run((37, 900), fuse=True))).hexdigest())


@pytest.mark.parametrize("device", ["radeon", "intel_cpu"])
def test_random_graphs_in_bands(device):
    seeds = range(100, 110 if WIDE else 101)
    whole, banded = (
        in_a_process(print_graphs, seeds, **mock(each)).stdout
        for each in (device, f"{device},allocation=90000")
    )
    assert whole == banded


def meet_refusals():
    photo = cloom.Image(noise((300, 300)))
    anywhere = cloom.Operator.from_file(ROOT / "examples/tutorial/kaleidoscope.cl")
    with pytest.raises(cloom.Error, match="kaleidoscope cannot run in bands"):
        cloom.evaluate(anywhere(photo))
    with pytest.raises(cloom.Error, match="transpose: a whole kernel cannot run in bands"):
        cloom.Kernel.from_file(ROOT / "examples/tutorial/transpose.cl")(
            photo, cloom.Output.like(photo), 300, 300
        )
    with pytest.raises(cloom.Error, match="give a long array several rows"):
        cloom.Image(np.zeros(70_000, np.uint8))
    with pytest.raises(cloom.Error, match="larger than the 2147483648 bytes of memory"):
        cloom.evaluate(cloom.Operator.from_file(ROOT / "examples/tutorial/rings.cl")(60_000))


def test_other_steps_are_refused_by_name():
    in_a_process(meet_refusals, **mock("radeon,allocation=65536"))
