"""Vector parameters, interpolated reads, broadcasting, and the promises that a header may make."""

import numpy as np
import pytest
from reference import assert_same, pad
from samples import BORDERS, SCHEDULES, cover, noise

import cloom

operator = cloom.Operator.from_source
GRAY, RGB = noise((37, 23)), noise((37, 23), 3)


def refusal(action):
    with pytest.raises(cloom.UsageError) as caught:
        action()
    return str(caught.value)


def checked(image):
    cloom.evaluate(image, check=True)
    return image


BALANCE = """/// @param gains default=[1, 2, 0.5] range=0..8
    /// @param offsets default=0
    OP uchar3 balance(uchar3 v, float3 gains, int3 offsets) {
        return narrow(convert_float3(v) * gains + convert_float3(offsets));
    }"""


@cover()
def test_a_vector_parameter_is_a_kernel_argument():
    balance = operator(BALANCE)

    def expected(gains, offsets=0):
        return np.rint(RGB * np.float32(gains) + np.float32(offsets)).clip(0, 255).astype(np.uint8)

    assert_same(balance(RGB), expected([1, 2, 0.5]))
    before = cloom.counters().programs_built
    assert_same(balance(RGB, 3, [1, -20, 7]), expected(3, [1, -20, 7]))
    assert_same(balance(RGB, np.array([0.25, 1, 4])), expected([0.25, 1, 4]))
    assert_same(cloom.Pipeline("balance([2, 0, 1], 5)", operators=[balance])(RGB), expected([2, 0, 1], 5))
    assert cloom.counters().programs_built == before


def test_a_fixed_vector_is_compiled_in():
    tint = operator(
        "/// @param colour fixed=yes default=WHITE\nOP T3 tint(T3 v, T3 colour) { return v & colour; }"
    )
    assert_same(tint(RGB), RGB)
    assert_same(tint(RGB, [1, 2, 300]), RGB & np.uint8([1, 2, 255]))


def test_a_wrong_vector_is_refused():
    balance = operator(BALANCE)
    assert "gains must be one number or a list of 3, but has 2 numbers" in refusal(
        lambda: balance(RGB, [1, 2])
    )
    assert "gains must be at most 8, but is 9" in refusal(lambda: balance(RGB, [1, 9, 1]))
    assert "offsets must be a whole number" in refusal(lambda: balance(RGB, 1, [0, 0.5, 0]))
    assert "a list of 3" in refusal(lambda: operator(BALANCE.replace(", 0.5]", "]")))


@pytest.mark.parametrize(
    ("signature", "border", "schedule"),
    [("float shift(Sampler", "reflect101", "strip"), ("float3 shift(Sampler3", "constant", "patch")],
)
def test_bilinear_mixes_four_pixels_with_the_border(signature, border):
    shift = operator(f"OP {signature} src, Position p) {{ return bilinear(src, p.x - 1.25f, p.y + 0.5f); }}")
    padded = pad(RGB, 2, 2, border).astype(np.float32)
    across = 0.25 * padded[:, :37] + 0.75 * padded[:, 1:38]
    result = shift(RGB, border=border, border_value=float(padded[0, 0, 0]))
    assert_same(result, (across[2:25] + across[3:26]) / 2)


def test_a_helper_may_be_called_bilinear():
    own = operator("""
        INLINE float bilinear(Sampler src, float x, float y) { return at(src, (int)x, (int)y) + 1; }
        OP float own(Sampler src, Position p) { return bilinear(src, p.x + 0.5f, p.y); }""")
    assert_same(own(GRAY), GRAY + np.float32(1))


@cover()
def test_one_channel_broadcasts_over_colour():
    gray = GRAY[..., None].astype(np.int32)
    mixed = cloom.subtract(GRAY, cloom.multiply(RGB, cloom.negate(GRAY), 1 / 256))
    assert len(cloom.explain(mixed)) == 1
    assert_same(mixed, (gray - np.rint(RGB * (255 - gray) / 256)).clip(0, 255).astype(np.uint8))
    own = operator("/// @window src radius=1\nOP int own(Window src, T v) { return at(src, 1, 0) - v; }")
    assert_same(own(RGB, GRAY), pad(RGB, 1, 0, "reflect101")[:, 2:] - gray)


def test_nothing_else_broadcasts():
    assert "must have 3 channels, but has 2" in refusal(lambda: cloom.add(RGB, noise((37, 23), 2)))
    assert "channel" in refusal(lambda: cloom.hconcat(RGB, GRAY))


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_planes_from_a_window():
    planes = operator(
        "/// @planar 1\n/// @window src radius=1\nOP T planes(Window src) { return at(src, 0, 1); }"
    )
    batch = np.stack([RGB, 255 - RGB])
    expected = np.stack([pad(image, 0, 1, "reflect101")[2:] for image in batch]).transpose(0, 3, 1, 2)
    assert_same(cloom.negate(planes(batch)), 255 - expected)


@pytest.mark.parity
@pytest.mark.parametrize("declaration", ["ushort f(", "uchar f(", "ushort f(Sampler src, "])
def test_a_narrowed_position_is_right_in_the_last_columns(declaration):
    header = "/// @size [width, 3]\n/// @param width\n" + "/// @gives 2\n" * ("src" not in declaration)
    ramp = operator(f"{header}OP {declaration}int width, Position p) {{ return 1 + p.x + p.channel; }}")
    images = [np.zeros((3, 3, 2), np.uint8)] * ("src" in declaration)
    for width in [15, 31, 63, 127]:
        assert np.array_equal(ramp(*images, width), 1 + np.indices((3, width, 2))[1:].sum(0))


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_result_that_repeats():
    bars = operator("""/// @size [37, 23]
        /// @repeats columns
        /// @param columns
        OP uchar2 bars(int columns, Position p) { return (uchar2)(p.x, p.x * p.y); }""")
    y, x = np.mgrid[:23, :37]
    for columns in [2, 8]:
        expected = np.dstack([x // columns, x // columns * y]).astype(np.uint8)
        assert_same(cloom.erode(bars(columns), 3), np.asarray(cloom.erode(expected, 3)))
    assert_same(cloom.flip(bars(8), 0), np.asarray(cloom.flip(expected, 0)))
    assert "1, 2, 4 or 8, but is 3" in refusal(lambda: bars(3))


def test_lines_that_no_schedule_can_follow_are_refused():
    assert "takes a Position" in refusal(lambda: operator("/// @repeats 2\nOP T f(T v) { return v; }"))
    source = "/// @planar 1\n/// @reduce return by=max\nOP T f(T v) { return v; }"
    assert "only one of" in refusal(lambda: operator(source))


@cover()
def test_check_finds_a_false_promise_to_read_inside_a_table():
    look = operator("/// @table t inside=yes\nOP T look(T v, Table t) { return at(t, v); }")
    assert_same(look(GRAY % 3, [7, 8, 9]), GRAY % 3 + 7)
    assert "reads t at the index 3" in refusal(lambda: checked(look(GRAY % 4, [7, 8, 9])))


def test_check_finds_a_false_promise_to_read_inside_a_sampler():
    near = operator("""/// @param step
        OP T near(Sampler src, int step, Position p) {
            src.inside = p.x < src.width - 1;
            return at(src, p.x + step, p.y);
        }""")
    assert_same(checked(near(GRAY, 1)), pad(GRAY, 1, 0, "reflect101")[:, 2:])
    assert "near reads src at (37, " in refusal(lambda: checked(near(GRAY, 2)))


@pytest.mark.parametrize(
    ("declared", "result", "wrong"),
    [
        ("sum", "a + b + c", "a + b + c + (b == 255)"),
        ("sum weights=w", "2 * a + c", "a + b + c"),
        ("min", "min(min(a, b), c)", "min(a, b)"),
        ("max weights=w", "max(a, c)", "max(max(a, b), c)"),
        ("median", "clamp(b, min(a, c), max(a, c))", "(a + b + c) / 3"),
    ],
)
def test_check_compares_a_declared_property_with_the_body(declared, result, wrong):
    combine = operator(f"""/// @window src radius=[1, 0] is={declared}
        /// @param is_right
        OP int combine(Window src, Table w, bool is_right) {{
            const int a = at(src, -1, 0), b = at(src, 0, 0), c = at(src, 1, 0);
            return is_right ? {result} : {wrong};
        }}""")
    assert_same(checked(combine(RGB, [2, 0, 1], True)), np.asarray(combine(RGB, [2, 0, 1], True)))
    message = refusal(lambda: checked(combine(RGB, [2, 0, 1], False)))
    assert message.startswith(f"<source>: combine declares is={declared.split()[0]} for src, but at (")


def test_the_built_ins_keep_their_promises_on_floats_with_gaps():
    photo = noise((37, 23), 1, "f32").copy()
    photo[3, 3], photo[15, 20] = np.nan, -np.inf
    checked(cloom.Pipeline("sobel(1, 0) | erode(3) | median_blur(3) | box_blur([9, 1])")(photo))


def test_a_kernel_holds_the_helpers_that_its_operators_mention_and_no_more():
    own = operator("""#define MAP(kind, i) border_##kind(i, 9)
        OP Fine own(T v) {
            return real_of(v) + float_of(MAP(wrap, v)) + within(v, 2) + RUNS_IN_LANES / 2;
        }""")
    (kernel,) = cloom.explain(own(GRAY))
    assert "half_bits" not in kernel.source
    assert np.array_equal(own(GRAY), GRAY.astype(int) + GRAY % 9 + GRAY.clip(0, 2))


@pytest.mark.parametrize("border", BORDERS)
def test_an_operator_that_moves_pixels_copies_runs_with_the_same_result(border, force):
    force("strip")
    body = """
        OP T shear(Sampler src, Position p) {
            return at(src, p.y % 2 ? 3 * p.y - p.x : p.x - 2 * p.y, p.y - 2);
        }"""
    plain, moving = (
        cloom.Operator.from_source(f"/// @size 2 * src\n/// @sampler src {word}{body}")
        for word in ("", "moves=yes")
    )
    for size in [(1, 1), (2, 3), (37, 23), (1100, 9)]:
        image = cloom.negate(noise(size, 3))
        expected, result = (
            cloom.add(each(image, border=border, border_value=7), 1) for each in (plain, moving)
        )
        assert [kernel.schedule.split()[0] for kernel in cloom.explain(result)] == ["copy"]
        assert_same(result, np.asarray(expected))
