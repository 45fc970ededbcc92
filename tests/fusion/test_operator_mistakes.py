"""A mistake in an operator is named, at its place in the user's own file."""

import numpy as np
import pytest
from reference import assert_same
from samples import ROOT, cover, noise

import cloom

operator = cloom.Operator.from_source
PHOTO = noise((37, 23))


def refusal(action):
    with pytest.raises(cloom.UsageError) as caught:
        action()
    return str(caught.value)


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("float f(float v) { return v; }", "1:1", "found no operator"),
        ("__kernel void f(global float* v) {}", "1:1", "whole kernel"),
        ("OP T f(global T* v) { return *v; }", "1:8", "no global pointer"),
        ("OP T f(T v) { return get_global_id(0); }", "1:22", "type Position"),
        ("OP T f(Window v) { return at(v, 0, 0); }", "1:15", "needs its radius"),
        ("/// @parm a\nOP T f(T v, int a) { return v; }", "1:6", "did you mean 'param'"),
        ("/// @param b\nOP T f(T v, int a) { return v; }", "1:12", "no argument 'b'"),
        ("OP flaot f(T v) { return v; }", "1:4", "did you mean 'float'"),
        ("OP T f(T v) { return v;", "1:13", "never closed"),
        ("OP void f(T v, T* a, T* b) { *a = v; }", "1:25", "'b' is never written"),
        ('#include "other.cl"\nOP T f(T v) { return v; }', "1:2", "one file"),
        ("//" + "-" * 2**18, "", "262144 bytes"),
        ("/// @size " + "(" * 5000 + "\nOP T f(Sampler v) { return 0; }", "1:11", "64 terms"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_that_show_without_a_device(source, place, words):
    message = refusal(lambda: operator(source))
    assert message.startswith(f"<source>:{place}")
    assert words in message


@pytest.mark.parametrize(
    ("body", "column", "words"),
    [
        ("\t/* 锐化 */ return helper(at(src, 0, 0)) + amuont;", 42, "'amuont'"),
        ("return helper(1, 2);", 18, "too many arguments"),
        ("return narrow(nothing(1));", 15, "'nothing'"),
        ("int sum; sum += at(src, 0, 0); return sum;", 10, "uninitialized"),
        ("if (at(src, 0, 0) > 9) return 1; }  void other() {", 34, "non-void function"),
    ],
)
def test_build_errors_point_into_the_file(tmp_path, body, column, words):
    path = tmp_path / "mine.cl"
    path.write_text(
        f"int helper(int v) {{ return v; }}\n/// @window src radius=1\nOP T mine(Window src) {{\n{body}\n}}"
    )
    pipeline = cloom.Pipeline("negate | mine | mine", operators=[cloom.Operator.from_file(path)])
    message, line, caret = refusal(lambda: cloom.evaluate(pipeline(PHOTO))).splitlines()
    assert message.startswith(f"{path}:4:{column}: ")
    assert words in message
    assert (line, len(caret)) == (f"  {body}", column + 2)


def test_a_formula_is_its_own_file():
    assert refusal(lambda: cloom.evaluate(cloom.expr(PHOTO, "255 - w"))).startswith("formula:1:7: ")
    assert "one expression" in refusal(lambda: cloom.expr(PHOTO, "v); } OP T other(T v) { return (v"))
    assert "text in quotes" in refusal(lambda: cloom.Pipeline("expr(5)"))


def test_a_missing_file():
    with pytest.raises(cloom.Error, match="cannot read 'absent': No such file"):
        cloom.Operator.from_file("absent")


def test_two_operators_of_one_name():
    own = [operator(f"OP T f(T v) {{ return {value}; }}") for value in (1, 2)]
    assert "two operators are called 'f'" in refusal(lambda: cloom.Pipeline("f", operators=own))


def test_a_missing_extension_is_named():
    source = "#pragma OPENCL EXTENSION cl_acme_magic : enable\nOP T f(T v) { return v; }"
    assert "needs the extension cl_acme_magic" in refusal(lambda: operator(source)(PHOTO))


@cover()
def test_check_finds_a_read_past_the_radius():
    wide = operator("/// @window src radius=1\nOP T wide(Window src) { return at(src, 1, -2); }")
    result = wide(cloom.negate(PHOTO))
    message = refusal(lambda: cloom.evaluate(cloom.negate(result), check=True))
    assert message == "<source>: wide reads src at the offset (1, -2), past its radius of [1, 1]"
    # Unchecked, it reads the nearest sample of its window.
    assert_same(np.asarray(result)[1:, :-1], 255 - PHOTO[:-1, 1:])


@pytest.mark.parametrize(
    ("header", "read", "words"),
    [
        ("", "at(t, 6)", "index 6, outside its 6 entries"),
        ("", "at(t, 1, -1)", "index (1, -1), outside its 3x2 entries"),
        ("/// @reduce return by=sum", "at(t, v == 255 ? -4 : 0)", "index -4"),
    ],
)
def test_check_finds_a_read_outside_a_table(header, read, words):
    look = operator(f"{header}\nOP T look(T v, Table t) {{ return {read}; }}")
    assert f"look reads t at the {words}" in refusal(
        lambda: cloom.evaluate(look(PHOTO, [[1, 2, 3], [4, 5, 6]]), check=True)
    )


def test_check_passes_built_ins_and_changes_no_bit():
    pipeline = cloom.Pipeline(
        "gaussian_blur(5) | median_blur(3) | resize(9, 50) | equalize_hist | histogram(7)"
    )
    checked = pipeline(PHOTO)
    cloom.evaluate(checked, check=True)
    assert_same(checked, np.asarray(pipeline(PHOTO)))


def test_files_as_editors_save_them(tmp_path):
    clean = (ROOT / "examples/tutorial/sharpen.cl").read_text()
    messy = "\ufeff// 锐化\n" + clean.replace("    ", "\t").replace("@window ", "@window\t").replace(
        "How", "强度 How"
    )
    (tmp_path / "messy.cl").write_bytes(messy.replace("\n", "\r\n").encode())
    assert_same(cloom.Operator.from_file(tmp_path / "messy.cl")(PHOTO), np.asarray(operator(clean)(PHOTO)))
    (tmp_path / "wide.cl").write_bytes(clean.encode("utf-16"))
    assert "save it as UTF-8" in refusal(lambda: cloom.Operator.from_file(tmp_path / "wide.cl"))
