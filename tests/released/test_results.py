"""Pipelines, operator files and programs that were written for a release give what they gave then."""

import re

import numpy as np
import pytest
from programs import BUILD
from release import cases
from release.cases import RECORD
from samples import WIDE

pytestmark = pytest.mark.parity

# These take many builds, and the operators' own tests cover their pixels.
SLOW = [case for case in cases.cases() if case.group in ("gallery", "benchmark")]


def assert_kept(summary, released):
    samples, expected = summary.pop("samples", []), released.pop("samples", [])
    assert summary.pop("mean", 0) == pytest.approx(released.pop("mean", 0), rel=0.01)
    assert summary == released
    # Devices round differently, which moves an integer by 1 at most.
    allowed = 1e-3 * np.abs(expected).max(initial=0) if released["type"].startswith("float") else 1
    np.testing.assert_allclose(samples, expected, rtol=0, atol=allowed)


@pytest.mark.parametrize(
    "case", [case for case in cases.cases() if WIDE or case not in SLOW], ids=lambda case: case.key[:50]
)
def test_a_pipeline(case, recorded):
    for result, released in zip(case.results(), recorded("results/pipelines")[case.key], strict=True):
        assert_kept(cases.summary(result, case.is_exact), released)


def test_the_slow_pipelines_keep_their_shapes_and_types(recorded):
    results = recorded("results/pipelines")
    for case in SLOW:
        assert [(list(each.shape), each.dtype.name) for each in case.results()] == [
            (each["shape"], each["type"]) for each in results[case.key]
        ], case.text


@pytest.mark.parametrize("source", cases.examples(), ids=lambda source: source.stem)
def test_an_example(source, recorded):
    name = source.relative_to(RECORD).as_posix()
    program = BUILD / "bin" / re.sub(r"\W", "_", f"released/{name}")
    assert cases.example_results(program, source) == recorded("results/examples")[name]


def test_no_recorded_case_has_been_dropped(recorded):
    assert recorded("results/pipelines").keys() == {case.key for case in cases.cases()}
    assert {RECORD / name for name in recorded("results/examples")} == set(cases.examples())


@pytest.mark.parametrize("text", cases.PRINTED_LISTS)
def test_a_list_as_json(text, recorded):
    assert cases.printed_list(BUILD, text) == recorded("results/lists")[text]


def test_the_descriptors_of_upright_points_are_the_same_bits(recorded):
    assert cases.upright_features() == recorded("results/orb")["upright"]


def test_the_descriptors_of_turned_points_still_match(recorded):
    """An angle's last bits depend on the device, and may move a compared pixel."""
    features, released = cases.turned_features(), recorded("results/orb")["turned"]
    assert features.keys() == released.keys()
    distances = [(int(features[key], 16) ^ int(released[key], 16)).bit_count() for key in released]
    assert max(distances) <= 4
    assert np.median(distances) == 0
