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
                (ROOT / f"bench/{name}.py").read_text() for name in ("vision_rows", "networks", "shapes")
            ),
        )
    )
    timed = elsewhere.union(*(row.operators for row in singles))
    assert {operator["name"] for operator in report("ops")} - timed == set()
    assert len(chains) >= 20
