"""Holds results to the bounds in the operators' headers, which the reference page prints too."""

import functools

import numpy as np
from programs import report
from samples import ROOT, type_name

import cloom

# What any float result may differ by, times its scale. docs/accuracy.md gives the same.
FLOAT_BOUNDS = {"f16": 1e-3, "f32": 2e-6, "f64": 2e-6}

VISION = {path.stem for path in ROOT.glob("vision/*/*.cpp")}
NETWORKS = {path.stem for path in ROOT.glob("nn/operators/*.cpp")}


@functools.cache
def schema():
    return {op["name"]: op for op in report("ops")}


def types_of(name):
    return schema()[name]["types"]


def words_of(name, parameter):
    return next(each["choices"] for each in schema()[name]["parameters"] if each["name"] == parameter)


def bound_of(name):
    """For a list or a flow, whose test says what the bound is of."""
    (bound,) = schema()[name]["bounds"]
    return bound


def holds(condition, facts):
    """A test must state each fact that a condition asks about."""
    clauses = [] if condition == "always" else [clause.split("=") for clause in condition.split("&")]
    return all(set(str(facts[key]).lower().split()) & set(values.split(",")) for key, values in clauses)


def check(name, result, expected, scale=None, turn=None, across_ties=None, **facts):
    """`turn` is the period of an angle, for each channel. `scale` is the largest that a result could be.

    `across_ties(tie)` gives the reference's results with its decisions moved by so much, each way.
    """
    result, expected = np.asarray(result), np.asarray(expected)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype), name
    type = type_name(result.dtype)
    facts["result"] = f"{type} {'float' if type in FLOAT_BOUNDS else 'integer'}"
    facts["doubles"] = "yes" if "cl_khr_fp64" in cloom.Device().extensions else "no"
    bounds = [bound for bound in schema()[name]["bounds"] if holds(bound["condition"], facts)]
    within, relative, share, farthest, tie = (
        max((bound[key] for bound in bounds), default=0)
        for key in ("within", "relative", "share", "farthest", "tie")
    )
    if type in FLOAT_BOUNDS:
        within, relative = 0, relative + FLOAT_BOUNDS[type]
    finite = expected[np.isfinite(expected)].astype(np.longdouble)
    allowed = within + relative * max(scale or 0, np.abs(finite).max(initial=0))
    gap = gaps(result, expected, turn)
    beyond = ~(gap <= allowed)
    message = (
        f"{name} {facts} {gap.shape}: {beyond.sum()} differ by up to {gap.max():.3g}, past {allowed:.3g}"
    )
    if share or not tie:
        # A share is of pixels, so a small image may have one.
        assert beyond.sum() <= np.ceil(share * gap.size / 4) * 4, message
    assert not farthest or gap.max() <= farthest, message
    assert across_ties or not tie, f"the bound of {name} allows for ties, so its test must give across_ties"
    if tie and beyond.any():
        for other in across_ties(tie):
            beyond &= ~(gaps(result, np.asarray(other), turn) <= allowed)
        assert not beyond.any(), f"{message}, and {beyond.sum()} of them lie on no tie"


def gaps(result, expected, turn):
    ours, theirs = result.astype(np.longdouble), expected.astype(np.longdouble)
    with np.errstate(invalid="ignore"):
        gap = np.where((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)), 0, np.abs(ours - theirs))
    return gap if turn is None else np.minimum(gap, np.abs(np.asarray(turn) - gap))


class Together:
    """Checks several results after one evaluation, so that they share a few builds."""

    def __enter__(self):
        self._cases = []
        return lambda name, result, expected, **facts: self._cases.append((name, result, expected, facts))

    def __exit__(self, error, *_):
        if error is None:
            cloom.evaluate(*(case[1] for case in self._cases))
            for name, result, expected, facts in self._cases:
                check(name, result, expected, **facts)
