"""Operators of the user's own: each kind, and that they fuse."""

import cv2
import numpy as np
import pytest
from reference import BORDER_VALUE, assert_same, pad, sharpened
from samples import BORDERS, ROOT, cover, noise

import cloom

operator = cloom.Operator.from_source


@cover(channels=[1, 3], border=BORDERS)
def test_a_window_fuses_in_the_middle_of_a_chain(channels, border):
    sharpen = cloom.Operator.from_file(ROOT / "examples/tutorial/sharpen.cl")
    text = f"negate | sharpen(amount=2, border={border}, border_value={BORDER_VALUE}) | negate"
    for size in [(1, 1), (37, 23)]:
        photo = noise(size, channels)
        result = cloom.Pipeline(text, operators=[sharpen])(photo)
        assert len(cloom.explain(result)) == (2 if border == "wrap" else 1)
        assert_same(result, 255 - sharpened(255 - photo, 2, border))


@cover()
def test_a_copy_of_a_built_in_gives_the_same_kernel():
    copy = cloom.Operator.from_file(ROOT / "ops/filter/sobel_magnitude.cl")
    text = "gray | gaussian_blur(5) | sobel_magnitude | threshold(40)"
    photo = cloom.Image(noise((37, 23), 3))
    (ours,), (theirs,) = (cloom.explain(cloom.Pipeline(text, operators=own)(photo)) for own in ([], [copy]))
    assert (ours.source, ours.schedule) == (theirs.source, theirs.schedule)


def test_an_operator_hides_a_built_in():
    gray = operator("OP T gray(T3 rgb) { return rgb.y; }")
    photo = noise((9, 9), 3)
    assert_same(cloom.Pipeline("gray", operators=[gray])(photo), photo[..., 1])


@cover()
def test_helpers_of_one_name_stay_apart():
    source = """
        #define STEP {0}
        typedef int Level;
        constant int size = {0};
        enum {{ SHIFT = {0} }};
        inline Level helper(Level v) {{ return v / size + STEP + SHIFT; }}
        OP uchar {1}(uchar v) {{ return helper(v); }}"""
    own = [operator(source.format(2, "first")), operator(source.format(3, "second"))]
    photo = noise((37, 23))
    result = cloom.Pipeline("first | second | first", operators=own)(photo)
    assert len(cloom.explain(result)) == 1
    assert_same(result, ((photo // 2 + 4) // 3 + 6) // 2 + 4)


@cover()
def test_a_radius_by_axis_from_a_parameter():
    far = operator("""/// @window src radius=[reach, 1]
        /// @param reach range=0..50
        OP T far(Window src, int reach) { return at(src, reach, -1); }""")
    photo = noise((37, 23), 2)
    for reach in [2, 30]:
        assert_same(far(photo, reach), pad(photo, reach, 1, "reflect101")[:23, 2 * reach :])


@cover()
def test_a_window_of_whole_pixels():
    mix = operator("""/// @window src radius=1 border=replicate
        OP T2 mixed(Window3 src) { return (T2)(at(src, -1, 0).z, at(src, 0, 1).x); }""")
    photo = noise((37, 23), 3, "u16")
    larger = pad(photo, 1, 1, "replicate")
    assert_same(mix(photo), np.dstack([larger[1:-1, :-2, 2], larger[2:, 1:-1, 0]]))


@cover()
def test_positions_hold_under_a_window():
    ramp = operator(
        "OP short ramp(uchar v, Position p) { return p.x * p.x + 50 * p.y + 7 * p.channel + p.image; }"
    )
    image, y, x, channel = np.mgrid[:2, :23, :37, :3]
    expected = (x * x + 50 * y + 7 * channel + image).astype(np.int16)
    result = cloom.sobel(ramp(np.zeros(expected.shape, np.uint8)), 1, 0)
    assert_same(result, np.stack([cv2.Sobel(each, -1, 1, 0) for each in expected]))


@cover()
def test_a_generator_starts_a_chain():
    stripes = operator("""/// @size [width, height]
        /// @param width
        /// @param height
        OP uchar stripes(int width, int height, Position p) { return p.x % 2 * 9; }""")
    result = cloom.Pipeline("stripes(5, 3) | negate", operators=[stripes])()
    assert_same(result, np.uint8([[255, 246, 255, 246, 255]] * 3))


@cover()
def test_a_sampler_with_a_size_and_a_border():
    spread = operator("""/// @size src*2
        /// @sampler src border=wrap
        OP T spread(Sampler src, Position p) { return at(src, p.x - 500 * 7, p.y); }""")
    photo = noise((7, 5), 3)
    assert_same(spread(photo), np.tile(photo, (2, 2, 1)))


@cover()
def test_tables_from_lists_arrays_and_results():
    grid = operator("""/// @table cells type=float
        OP float grid(uchar v, Table cells) { return at(cells, v % cells.width, v % cells.height); }""")
    photo = noise((37, 23))
    cells = np.arange(6, dtype=np.float32).reshape(2, 3)
    for table in (cells.tolist(), cloom.Image(cells), cloom.convert(cells.astype(np.uint8), "f32")):
        assert_same(grid(photo, table), cells[photo % 2, photo % 3])


@cover()
def test_several_inputs_and_results():
    order = operator("OP void order(T a, T b, T* low, T* high) { *low = min(a, b); *high = max(a, b); }")
    a, b = (noise((37, 23), 3, "i16", seed) for seed in (1, 2))
    named = cloom.Pipeline("small, large = order(b)", operators=[order]).named(a, b=b)
    assert_same(named["small"], np.minimum(a, b))
    assert_same(named["large"], np.maximum(a, b))


@cover()
def test_reductions():
    squares = operator("/// @reduce return by=sum\nOP int squares(uchar v) { return v * v; }")
    classes = operator("/// @reduce return by=count bins=3\nOP int classes(uchar v) { return v % 4; }")
    photo = noise((131, 70))
    assert np.asarray(squares(photo)).tolist() == [(photo.astype(int) ** 2).sum()]
    assert np.asarray(classes(photo)).tolist() == np.bincount(photo.ravel() % 4)[:3].tolist()


def test_a_choice_is_a_constant_in_the_body():
    pick = operator("""/// @param side default=left values=left,right
        OP T pick(T2 pair, int side) { return side == SIDE_LEFT ? pair.x : pair.y; }""")
    pair = np.uint8([[[1, 2]]])
    assert [np.asarray(pick(pair, *side)).item() for side in ([], ["right"])] == [1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('expr("255 - v")', [255, 155, 55]),
        ('expr("v * 2 - 1 // saturates")', [0, 199, 255]),
        ('expr("x + width + WHITE / 255")', [4, 5, 6]),
        ('expr("v / 400.0", f32)', [0, 0.25, 0.5]),
    ],
)
def test_expr(text, expected):
    result = cloom.Pipeline(f"negate | negate | {text}")(np.uint8([0, 100, 200]))
    assert len(cloom.explain(result)) == 1
    assert np.asarray(result).tolist() == expected


def test_the_same_text_makes_no_new_plan():
    def compute(size):
        cloom.evaluate(operator("OP T same(T v) { return v; }")(cloom.expr(noise(size), "v / 3")))
        return cloom.counters().plans_made

    assert compute((5, 5)) == compute((7, 9))
