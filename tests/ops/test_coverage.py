"""The default run meets each type and each word of each operator, on the schedule that users get."""

import sys

from bounds import schema
from declarations import required
from programs import BUILD, execute
from samples import ROOT, cover


def test_each_type_and_word_of_each_operator_has_a_parity_test(tmp_path):
    """The tests are collected anew, so it does not matter which of them this run has selected."""
    execute(
        *(sys.executable, "-m", "pytest", ROOT / "tests", "--collect-only", "-q", "-p", "no:cacheprovider"),
        *("-o", f"pythonpath={BUILD / 'python'} tests/support", f"--write-declared={tmp_path / 'declared'}"),
        CLOOM_TEST_ALL="",
        PYTEST_ADDOPTS="",
    )
    unmet = required(schema().values()) - set((tmp_path / "declared").read_text().splitlines())
    assert not unmet, f"no parity test meets these; see docs/testing.md: {sorted(unmet)}"


def test_a_new_operator_needs_each_of_its_types_and_words():
    op = {
        "name": "new",
        "types": ["u8", "f32"],
        "parameters": [{"name": "src"}, {"name": "way", "choices": ["up"]}],
    }
    assert required([op]) == {"new input=u8", "new input=f32", "new way=up"}


def test_a_cover_leaves_no_value_out():
    names, cases = cover(number=list(range(30)), letter_and_flag=[("a", True), ("b", False)]).args
    assert names == ["number", "letter", "flag", "schedule"]
    assert {case[0] for case in cases} == set(range(30))
    assert {tuple(case[1:3]) for case in cases} == {("a", True), ("b", False)}
