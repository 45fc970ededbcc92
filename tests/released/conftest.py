import json
import sys

import pytest
from samples import ROOT

# The tests read a build with the same code that made the record.
sys.path.append(str(ROOT / "scripts"))


@pytest.fixture
def recorded():
    return lambda name: json.loads((ROOT / "tests/released" / f"{name}.json").read_text())
