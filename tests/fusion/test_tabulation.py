"""A table that stands for costly steps from one byte to another gives the bits of those steps."""

import numpy as np
import pytest
from programs import in_a_process
from reference import assert_same
from samples import noise

import cloom

pytestmark = pytest.mark.parity

GAMMA = "convert(f32, 0.00392) | pow(2.2) | convert(u8, 255)"


def assert_is_tabulated(step, image):
    """Gives the kernel's source."""
    fused, alone = step(image), step(image)
    (kernel,) = cloom.explain(fused)
    assert "_table[256]" in kernel.source
    cloom.evaluate(alone, check=True)
    assert_same(fused, np.asarray(alone))
    return kernel.source


@pytest.mark.parametrize("schedule", ["strip", "patch"])
def test_a_users_function_whose_input_is_read_again(schedule):
    curve = cloom.Operator.from_source("OP uchar curve(uchar v) { return narrow(100 * exp(v / 256.0f)); }")
    source = assert_is_tabulated(lambda image: cloom.absdiff(curve(image), image), noise((131, 9), 3))
    assert ("look_up_line" in source) == (schedule == "strip")


@pytest.mark.parametrize("schedule", ["patch"])
@pytest.mark.parametrize(
    "text", [f"gray | {GAMMA}", f"box_blur(3) | {GAMMA} | box_blur(3) | {GAMMA}"], ids=["points", "windows"]
)
def test_steps_around_a_table(text):
    assert_is_tabulated(cloom.Pipeline(text), noise((37, 23), 3))


@pytest.mark.parametrize("schedule", ["patch"])
def test_a_work_groups_table_under_oclgrind(oclgrind):
    in_a_process(test_steps_around_a_table, GAMMA, **oclgrind)
