"""Each published bound can fail, and `check` fails where it should."""

import numpy as np
import pytest
from bounds import check, schema


def test_no_bound_is_vacuous():
    for name, op in schema().items():
        for bound in op["bounds"]:
            assert bound["within"] or bound["relative"] or bound["share"] or bound["tie"], name
            assert bound["share"] <= 0.05, name
            assert bound["relative"] <= 0.01, name
            assert bound["tie"] <= 0.01, name
            assert not bound["share"] or bound["farthest"] or bound["tie"], f"{name} has unlimited outliers"
            assert not bound["farthest"] or (bound["share"] and bound["farthest"] > bound["within"]), name
            assert not bound["tie"] or bound["reason"], f"{name} must say which decision may flip"


def zeros_but(count, value):
    samples = np.zeros(10_000, np.uint8)
    samples[:count] = value
    return samples


ZEROS = zeros_but(0, 0)


def test_outliers_are_limited_in_number_and_in_distance():
    check("nl_means", zeros_but(10, 5), ZEROS, channels=3)
    for result in (zeros_but(20, 5), zeros_but(1, 6)):
        with pytest.raises(AssertionError, match="differ by up to"):
            check("nl_means", result, ZEROS, channels=3)


def test_an_outlier_must_be_what_the_other_side_of_a_tie_gives():
    check("mog2", zeros_but(2, 255), ZEROS, across_ties=lambda tie: [zeros_but(3, 255)])
    for result in (zeros_but(4, 255), zeros_but(2, 127)):
        with pytest.raises(AssertionError, match="lie on no tie"):
            check("mog2", result, ZEROS, across_ties=lambda tie: [zeros_but(3, 255)])
    with pytest.raises(AssertionError, match="must give across_ties"):
        check("mog2", ZEROS, ZEROS)
