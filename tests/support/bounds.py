"""Holds results to the bounds in the operators' headers, which the reference page prints too."""

import functools

import numpy as np
from programs import report
from samples import DTYPES, ROOT

import cloom

# What any float result may differ by, times its scale. docs/accuracy.md gives the same.
FLOAT_BOUNDS = {"f16": 1e-3, "f32": 2e-6, "f64": 2e-6}
TYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


VISION = {path.stem for path in ROOT.glob("vision/*/*.cpp")}


@functools.cache
def schema():
    return {op["name"]: op for op in report("ops")}


def bound_of(name):
    """For a list or a flow, whose test says what the bound is of."""
    (bound,) = schema()[name]["bounds"]
    return bound


def holds(condition, facts):
    """A test must state each fact that a condition asks about."""
    clauses = [] if condition == "always" else [clause.split("=") for clause in condition.split("&")]
    return all(set(str(facts[key]).lower().split()) & set(values.split(",")) for key, values in clauses)


def check(name, result, expected, scale=None, turn=None, **facts):
    """`turn` is the period of an angle, for each channel. `scale` is the largest that a result could be."""
    result, expected = np.asarray(result), np.asarray(expected)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype), name
    type = TYPE_NAMES[result.dtype]
    facts["result"] = f"{type} {'float' if type in FLOAT_BOUNDS else 'integer'}"
    facts["doubles"] = "yes" if "cl_khr_fp64" in cloom.Device().extensions else "no"
    bounds = [bound for bound in schema()[name]["bounds"] if holds(bound["condition"], facts)]
    within, relative, share = (
        max((bound[key] for bound in bounds), default=0) for key in ("within", "relative", "share")
    )
    ours, theirs = result.astype(np.longdouble), expected.astype(np.longdouble)
    if type in FLOAT_BOUNDS:
        within, relative = 0, relative + FLOAT_BOUNDS[type]
    allowed = within + relative * max(scale or 0, np.abs(theirs[np.isfinite(theirs)]).max(initial=0))
    with np.errstate(invalid="ignore"):
        gap = np.where((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)), 0, np.abs(ours - theirs))
    if turn is not None:
        gap = np.minimum(gap, np.abs(np.asarray(turn) - gap))
    beyond = np.count_nonzero(~(gap <= allowed))
    # A share is of pixels, so a small image may have one.
    assert beyond <= np.ceil(share * gap.size / 4) * 4, (
        f"{name} {facts} {gap.shape}: {beyond} differ by up to {gap.max():.3g}, past {allowed:.3g}"
    )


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
