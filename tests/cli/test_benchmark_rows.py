"""No operator is left out of the benchmarks."""

import re

from programs import report
from samples import ROOT


def test_each_operator_has_a_row(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    from everything import rows_for

    singles, chains = rows_for(1920, 1080)
    elsewhere = set(
        re.findall(
            r"cloom\.(\w+)",
            "".join(
                (ROOT / f"bench/{name}.py").read_text()
                for name in ("vision_rows", "algorithm_rows", "networks", "shapes")
            ),
        )
    )
    timed = elsewhere.union(*(row.operators for row in singles))
    # No package of OpenCV has SURF.
    assert {operator["name"] for operator in report("ops")} - timed == {"surf"}
    assert len(chains) >= 20
