"""Whatever a release has offered is still there."""

import copy
import inspect
import shutil

import pytest
from programs import BUILD, execute
from release.command import flag_surface, json_surface, operator_surface
from release.java import java_surface
from release.surface import losses
from samples import ROOT

import cloom


def test_operators(recorded):
    assert losses(recorded("surface/operators"), operator_surface(BUILD)) == []


def test_subcommands_and_flags(recorded):
    assert losses(recorded("surface/flags"), flag_surface(BUILD)) == []


def test_json_keys(recorded):
    assert losses(recorded("surface/json_keys"), json_surface(BUILD)) == []


def test_python(recorded):
    pytest.importorskip("dask")
    from release.python import python_surface

    assert losses(recorded("surface/python"), python_surface()) == []


def test_each_operator_is_a_python_function_with_the_schemas_parameters():
    for name, facts in operator_surface(BUILD).items():
        shown = inspect.signature(getattr(cloom, name)).parameters.values()
        assert [
            (each.name, each.kind == each.KEYWORD_ONLY, None if each.default is each.empty else each.default)
            for each in shown
        ] == [(each["name"], "keyword_only" in each, each.get("default")) for each in facts["signatures"][0]]


@pytest.mark.skipif(not shutil.which("javac"), reason="there is no JDK; ./dev lint installs one")
def test_java(recorded, monkeypatch):
    # TSan reports races in the JVM.
    monkeypatch.delenv("LD_PRELOAD", raising=False)
    assert losses(recorded("surface/java"), java_surface(ROOT)) == []


def test_cpp():
    assert "[  PASSED  ]" in execute(BUILD / "bin" / "released_tests").stdout


def with_edit(surface, edit):
    """`edit` takes a copy of the entry of `resize`, and its parameters: src, width, height, interpolation."""
    entry = copy.deepcopy(surface["resize"])
    edit(entry, entry["signatures"][0])
    return surface | {"resize": entry}


@pytest.mark.parametrize(
    ("edit", "loss"),
    [
        (lambda op, p: p.pop(), "interpolation is gone"),
        (lambda op, p: p.insert(1, p.pop(2)), "width has moved"),
        (lambda op, p: p.insert(3, {"name": "fx"}), "interpolation has moved"),
        (lambda op, p: p.append({"name": "fx", "required": True}), "fx is new and required"),
        (lambda op, p: p[3].update(default="cubic"), "interpolation: default was 'linear', and is 'cubic'"),
        (lambda op, p: p[3].update(choices="nearest linear"), "interpolation: choices was"),
        (lambda op, p: p[3].update(required=True), "interpolation: required was"),
        (lambda op, p: p[3].update(keyword_only=True), "interpolation has moved"),
        (lambda op, p: p[1].update(minimum=2), "width: minimum was"),
        (lambda op, p: p[1].update(maximum=99), "width: maximum was"),
        (lambda op, p: p[1].update(kind="flag"), "width: kind was"),
        (lambda op, p: op.update(types="u8"), "types was"),
        (lambda op, p: op["results"].append("scale"), "results was"),
    ],
)
def test_the_comparison_catches_a_change(recorded, edit, loss):
    surface = recorded("surface/operators")
    assert losses(surface, with_edit(surface, edit))[0].startswith(f"resize: {loss}")


@pytest.mark.parametrize("part", ["operators", "flags", "json_keys", "python", "java"])
def test_the_comparison_catches_a_removal(recorded, part):
    surface, fewer = recorded(f"surface/{part}"), recorded(f"surface/{part}")
    name, _ = fewer.popitem()
    assert losses(surface, fewer) == [f"{name}: is gone"]
    assert losses(fewer, surface) == []


def test_the_comparison_allows_growth(recorded):
    def grow(op, parameters):
        op["types"] += " i64"
        parameters[1] |= {"minimum": 0, "kind": "number"}
        parameters[2] |= {"required": False, "default": 0}
        parameters[3]["choices"] += " lanczos3"
        parameters.append({"name": "antialias", "kind": "flag", "default": 0})

    surface = recorded("surface/operators")
    assert losses(surface, with_edit(surface, grow)) == []
