import numpy as np
import pytest
from reference import assert_same
from samples import noise

import cloom


@pytest.mark.parametrize(
    "text",
    [
        "negate | erode([3, 1], border=reflect)",
        "in|negate()|erode(ksize=[3,1,],border='reflect',)",
        'negate |  # dark\n erode(\n[+3.0, 1e0],\n border = "reflect"\n);',
        "\n\nnegate\n  | erode([3, 1], border=reflect)\n",
        "gray = negate; gray | erode([3, 1], border=reflect)",
        "reflect = negate\nreflect | erode([3, 1], border=reflect)",
        "in = negate; erode([3, 1], border=reflect)",
        "side = 3; size = [side, side - 2]; same = size; negate | erode(same, border=reflect)",
        "negate | erode([1 + 4 / 2, -(2 - 3) * 1e+0], border=reflect)",
        "wide = in.width / 10\nnegate | erode([wide, in.height * 0.05 +\n frame], border=reflect)",
        "reflect = 2; negate | erode([6, 2] / reflect, border=reflect)",
        "iterate(3, negate) | iterate(in.channels, iterate(0, negate) | erode([3, 1], border=reflect))",
        "iterate = negate; iterate | erode([3, 1], border=reflect)",
    ],
)
def test_spellings_of_one_pipeline(text):
    image = noise((37, 23))
    assert_same(
        cloom.Pipeline(text)(image), np.asarray(cloom.erode(cloom.negate(image), (3, 1), border="reflect"))
    )


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("gray | ^treshold(4)", "did you mean 'threshold'?"),
        ("soft = negate; ^sofft | gray", "did you mean 'soft'?"),
        ("threshold(4, ^mod=trunc)", "there is no parameter 'mod'"),
        ("threshold(4, mode=^trunk)", "did you mean 'trunc'?"),
        ("gray | ^threshold", "threshold: thresh is missing"),
        ("threshold(4, ^high)", "maxval must be a number, but is 'high'"),
        ("median_blur(3, ^reflect)", "border= and border_value= by name"),
        ("erode(ksize=3, ^5)", "cannot follow one with a name"),
        ("erode(3, ^ksize=5)", "ksize is given twice"),
        ("erode(^2.5)", "ksize must be a whole number"),
        ("erode(^0)", "ksize must be at least 1, but is 0"),
        ("erode(^3x3)", "a size is written [width, height]"),
        ("erode(^[1, 2, 3])", "one number or [width, height]"),
        ("erode([[1, 2], ^[3]])", "rows of a list must have one length"),
        ("erode([[[^[1]]]])", "nested 3 deep"),
        ("erode(3^", "expected ',' or ')'"),
        ("erode(border=^'wrap)", "never closed"),
        ("gray ^negate", "expected '|'"),
        ("gray |^", "expected an operator"),
        ("gray | ^“negate”", "not ASCII"),
        ("hconcat(^7)", "other must be an image, but is 7"),
        ("soft = negate; add(^sofft)", "did you mean 'soft'?"),
        ("t = 4; threshold(2 * ^u)", "no number is called 'u'"),
        ("level = 4; threshold(2 * ^levle)", "did you mean 'level'?"),
        ("a = gray; threshold(^a + 1)", "'a' is an image"),
        ("resize(^in.wide, 3)", "no 'wide'"),
        ("resize(^other.width, 3)", "no input or earlier result has that name"),
        ("resize(^9 / 2, 3)", "width must be a whole number, but is 4.5"),
        ("resize(^in.width / 9, 3)", "width must be at least 1, but is 0"),
        ("threshold(1 ^/ (in.width - 4))", "divides by 0"),
        ("add([1, 2] ^+ [1, 2, 3])", "one shape"),
        ("t = 4; ^t | gray", "'t' names a number"),
        ("iterate(^-1, negate)", "a whole number from 0"),
        ("iterate(2^)", "expected ',' and a chain"),
        ("iterate(2, ^min_max)", "min_max has 2 results"),
        ("iterate(2000, ^iterate(2000, negate))", "a loop may come to"),
        ("gray, negate^", "steps are joined by '|'"),
        ("erode(^[[0, 1], [1, 1]])", "write element="),
        ("^gary", "did you mean 'gray'?"),
        ("min_max | ^negate", "min_max has 2 results"),
        ("a, ^b = negate", "1 result, but 2 names"),
        ("a = negate; gray | ^a", "'a' names an image"),
        ("convert(i16) | ^negate", "negate: src must be one of u8, u16, u32, f16, f32, f64, but is i16"),
        ("^equalize_hist", "use gray first"),
        ("g = reorder_channels([0, 1]); add(^g)", "other must have 3 channels, but has 2"),
        ("f = convert(f32); add(^f)", "use convert(u8) first"),
    ],
)
def test_a_mistake_gets_a_caret(marked, message):
    text = marked.replace("^", "")
    with pytest.raises(cloom.UsageError) as caught:
        cloom.Pipeline(text)(noise((4, 4), 3))
    first, line, caret = str(caught.value).split("\n")
    assert message in first
    assert (line, caret) == ("  " + text, "  " + " " * marked.index("^") + "^")


def test_a_longer_pipeline_gets_the_line_number():
    with pytest.raises(cloom.UsageError, match=r"line 3: unknown operator 'nope'.*\n  b = nope\n      \^"):
        cloom.Pipeline("a = gray\r\n\r\nb = nope\r\n")


@pytest.mark.parametrize(
    ("text", "message"), [("", "empty"), ("# only this", "empty"), (" " * 2**21, "may have")], ids=len
)
def test_a_pipeline_of_the_wrong_length(text, message):
    with pytest.raises(cloom.UsageError, match=message):
        cloom.Pipeline(text)


@pytest.mark.parametrize("word", ["help", "test", "xyz", "hex"])
def test_a_word_like_no_other_gets_no_suggestion(word):
    with pytest.raises(cloom.UsageError, match=f"unknown operator '{word}'\n"):
        cloom.Pipeline(word)


def test_the_last_line_may_list_the_outputs():
    image = noise((4, 4))
    dark, same = cloom.Pipeline("dark = negate; other = flip(0); dark, in")(image)
    assert np.array_equal(dark, 255 - image)
    assert np.array_equal(same, image)


def test_numbers_follow_the_frame():
    results = cloom.Pipeline("step = 10 * frame; add(step + 1)").stream([np.zeros((1, 1), np.uint8)] * 3)
    assert [each.item() for each in results] == [1, 11, 21]


def test_a_users_operator_called_iterate_stays_one():
    own = cloom.Operator.from_source(
        "/// @param a\n/// @param b\nOP T iterate(T v, int a, int b) { return a * b; }"
    )
    assert cloom.Pipeline("iterate(2, 3)", operators=[own])(noise((1, 1))).item() == 6


def test_an_argument_with_no_param_line():
    own = cloom.Operator.from_source("OP T scale(T v, float gain) { return narrow(v * gain); }")
    for arguments in [(2,), ()]:
        with pytest.raises(cloom.UsageError, match="add the line '/// @param gain'"):
            own(noise((4, 4)), *arguments)
