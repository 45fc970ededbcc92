"""When kernels are built."""

import numpy as np
import pytest
from programs import MAIN_JOB, command, report
from reference import assert_same
from samples import noise

import cloom


def programs():
    counters = cloom.counters()
    return counters.programs_built + counters.programs_loaded


@pytest.mark.parametrize(
    "step",
    [
        lambda i: cloom.threshold(noise((9, 9)), i, 255 - i),
        lambda i: cloom.Pipeline(MAIN_JOB)(noise((1 + 7 * i, 101 - i), 3)),
        lambda i: cloom.resize(noise((50 + i, 40)), 1 + 3 * i, 110 - i),
        lambda i: cloom.gaussian_blur(noise((9, 9)), 5, 0.3 + i / 10),
        lambda i: cloom.box_blur(noise((9, 9)), 66 + i),
    ],
    ids=["threshold", "sizes", "resize", "sigma", "large box"],
)
def test_a_sweep_of_100_values_builds_a_handful(step):
    before = programs()
    for i in range(100):
        cloom.evaluate(step(i))
    assert programs() - before <= 3


def numbers(i, *shape):
    """Whole ones, with zeros among them, and then fractions, in turn."""
    rng = np.random.default_rng(i)
    return rng.integers(-3, 4, shape) * (1 if i % 2 else rng.uniform(0.5, 2))


@pytest.mark.parametrize(
    "step",
    [
        lambda image, i: cloom.filter_2d(image, numbers(i, 3, 3)),
        lambda image, i: cloom.filter_2d(image, numbers(i, 9, 9)),
        lambda image, i: cloom.sep_filter_2d(image, numbers(i, 5), numbers(i + 2, 3)),
        lambda image, i: cloom.gaussian_blur(image, 5, 0.3 + i / 4),
        lambda image, i: cloom.bilateral_filter(image, 3, 5 + i, 1 + i),
        lambda image, i: cloom.add_weighted(image, image, *numbers(i, 3)),
        lambda image, i: cloom.transform(image, numbers(i, 3, 4)),
        lambda image, i: cloom.warp_affine(image, np.eye(2, 3) + numbers(i, 2, 3) / 20),
        lambda image, i: cloom.warp_perspective(image, np.eye(3) + numbers(i, 3, 3) / 200),
    ],
    ids=["3x3", "9x9", "separable", "sigma", "sigmas", "gains", "colour matrix", "affine", "perspective"],
)
def test_new_weights_sigmas_and_matrices_build_nothing(step):
    image = cloom.Image(noise((37, 23), 3))
    cloom.evaluate(step(image, 0))
    before = programs()
    for i in range(1, 12):
        cloom.evaluate(step(image, i))
    assert programs() == before


def test_a_second_run_builds_nothing_and_damage_is_mended(tmp_path):
    np.save(tmp_path / "in.npy", noise((37, 23), 3))

    def built():
        figures = report(
            "bench",
            MAIN_JOB,
            tmp_path / "in.npy",
            "--repeats",
            1,
            CLOOM_DEBUG="",
            CLOOM_CACHE_DIR=tmp_path / "cache",
        )
        return figures["programs_built"]

    assert [built(), built()] == [1, 0]
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [built(), built()] == [1, 0]


def test_a_repeated_call_takes_its_new_images_and_sends_no_table_again():
    a, b = (cloom.Image(np.uint8([[value] * 9])) for value in (10, 30))
    pairs = [(a, a), (a, b), (b, a), (b, b)]
    assert [np.asarray(cloom.add_weighted(x, y, 1, 2))[0, 0] for x, y in pairs] == [30, 70, 50, 90]
    first = cloom.resize(a, 5, 2)
    before = cloom.counters().buffers_in_use
    second = cloom.resize(b, 5, 2)
    assert cloom.counters().buffers_in_use == before
    assert (np.asarray(first).max(), np.asarray(second).min()) == (10, 30)


ON_POCL = pytest.mark.skipif(
    cloom.Device().platform != "Portable Computing Language" or cloom.Device().type != "cpu",
    reason="only PoCL's builds skip the header",
)


def result_and_binary(body, folder, switches=""):
    """What an operator with this body gives, and whether its entry in the cache holds a binary."""
    folder.mkdir()
    (folder / "own.cl").write_text(f"OP float4 own(float4 v) {{ {body} }}")
    np.save(folder / "in.npy", noise((37, 23), 4, "f32"))
    words = "run", "own", "--op", folder / "own.cl", folder / "in.npy", "-o", folder / "out.npy"
    command(*words, CLOOM_DEBUG=switches, CLOOM_CACHE_DIR=folder / "cache")
    (entry,) = (folder / "cache").iterdir()
    return np.load(folder / "out.npy"), b"poclbin" in entry.read_bytes()


@ON_POCL
@pytest.mark.parametrize(
    ("body", "needs_header"),
    [
        (
            """float4 whole; int4 power; const int4 n = convert_int4_sat_rtn(v * 300);
            const float4 part = fract(v * 7, &whole) + frexp(v, &power) + ldexp(v, 2) + mix(v, whole, 0.25f);
            const uint4 bits = abs_diff(n, power) + convert_uint4(popcount(n) + clamp(n, 3, 99));
            const float own[4] = {length(v), fast_length(v.xy), dot(v, part), any(isless(v, part))};
            return select(part, convert_float4(bits), isgreater(v, whole)) + vload4(0, own);""",
            False,
        ),
        ("return shuffle2(v, v * 2, (uint4)(7, 0, 5, 2));", True),
    ],
    ids=["declared", "left to the header"],
)
def test_built_in_functions_give_what_they_do_with_the_drivers_header(body, needs_header, tmp_path):
    ours, has_binary = result_and_binary(body, tmp_path / "ours")
    theirs, had_binary = result_and_binary(body, tmp_path / "theirs", "whole_header")
    assert (has_binary, had_binary) == (needs_header, True)
    assert_same(ours, theirs)


@ON_POCL
def test_an_operator_may_use_the_names_that_outline_a_kernel():
    source = """/// @window src radius=3
        OP T own(Window src) {
            const T work_item = at(src, 3, 0), OUTLINED = 2;
            return work_item / OUTLINED;
        }"""
    result = cloom.Operator.from_source(source)(np.full((9, 9), 20, np.uint8))
    assert "strip_body" in cloom.explain(result)[0].source
    assert (np.asarray(result) == 10).all()


@pytest.mark.parametrize("channels", [1, 3])
def test_a_match_builds_three_transforms(channels):
    image = noise((64, 48), channels)
    kernels = cloom.explain(cloom.match_template(image, image[:8, :8], "ccorr"))
    assert len({kernel.source for kernel in kernels if "run_transform" in kernel.source}) == 3
