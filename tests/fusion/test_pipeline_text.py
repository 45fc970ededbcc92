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
