"""Runs the ONNX standard's node tests, and prints docs/reference/layers.md. It stops at a failure."""

import collections
import importlib
import tempfile
from pathlib import Path

import cloom

# It lies in tests/support, which has no annotations.
support = importlib.import_module("node_tests")
INTRODUCTION = """# Layers

This page lists the ONNX operators that a [network](../networks.md) may use. It is made by running the
standard's own node tests from onnx {version}, and each test that is counted here has passed. The types are
those of the tests' inputs and outputs.

Some tests are left out, for the reason in the last column. cloom has no strings, `uint64`, `bfloat16`, 8-bit
floats or numbers of under 8 bits, and no image is empty.

| Operator | Tests | Types | Left out |
|---|--:|---|---|"""


def main() -> None:
    rows = []
    for name in cloom._core.supported_layers():
        cases = [case for case in support.node_tests().values() if support.operators_in(case) == {name}]
        passed = [case for case in cases if not support.obstacle(case)]
        with tempfile.TemporaryDirectory() as folder:
            for case in passed:
                support.run_node_test(case, Path(folder))
        reasons = collections.Counter(filter(None, map(support.obstacle, cases)))
        types = sorted({each for case in passed for each in support.types_in(case)})
        left_out = "; ".join(f"{count} with {reason}" for reason, count in reasons.items())
        rows.append(f"| {name} | {len(passed)} | {', '.join(types)} | {left_out} |")
    print(INTRODUCTION.format(version=support.onnx.__version__), *rows, sep="\n")


if __name__ == "__main__":
    main()
