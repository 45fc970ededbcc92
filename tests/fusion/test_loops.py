"""A loop of equal steps runs the same kernels for any number of turns."""

import numpy as np
import pytest
from reference import assert_same
from samples import SCHEDULES, noise

import cloom

PHOTO = noise((37, 23))
BODIES = {
    "one step": lambda image, turn: cloom.gaussian_blur(image, 3),
    "three steps": lambda image, turn: cloom.add(cloom.negate(cloom.erode(image, 3)), turn),
    "a step with two inputs": lambda image, turn: cloom.absdiff(image, cloom.median_blur(image, 3)),
    "points": lambda image, turn: cloom.bitwise_xor(cloom.add(image, 3), turn),
}


def repeated(body, turns):
    image = cloom.Image(PHOTO)
    for turn in range(turns):
        image = body(image, turn)
    return image


def sources(image):
    return {kernel.source for kernel in cloom.explain(image)}


def programs():
    counters = cloom.counters()
    return counters.programs_built + counters.programs_loaded


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("body", BODIES)
def test_one_loop_has_the_kernels_of_every_other(body):
    first = sources(repeated(BODIES[body], 10))
    for turns in [9, 11, 12, 13, 16, 17, 31, 40]:
        assert sources(repeated(BODIES[body], turns)) == first


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_short_chain_is_one_kernel_and_a_loop_still_fuses():
    assert len(cloom.explain(repeated(BODIES["one step"], 4))) == 1
    assert len(cloom.explain(repeated(BODIES["points"], 8))) == 1
    kernels = cloom.explain(repeated(BODIES["one step"], 21))
    assert len(kernels) == 6
    assert "any number of turns" in kernels[0].split_reason


def test_equal_steps_side_by_side_are_no_loop():
    image = cloom.Image(PHOTO)
    assert len(cloom.explain(*(cloom.negate(image) for _ in range(12)))) == 1


@pytest.mark.parametrize("name", ["one step", "three steps"])
def test_no_new_number_of_turns_builds(name):
    body = BODIES[name]
    cloom.evaluate(repeated(body, 5))
    before = programs()
    # Past 256 pending stages, a part of the loop runs before its end is known.
    results = {turns: np.asarray(repeated(body, turns)) for turns in [6, 7, 8, 13, 52, 53, 86, 87, 88, 200]}
    assert programs() == before
    image = PHOTO
    for turn in range(200):
        image = np.asarray(body(image, turn))
        if turn + 1 in results:
            assert_same(results[turn + 1], image)
