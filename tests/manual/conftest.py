import importlib
import shutil

import pytest
from programs import BUILD
from samples import ROOT


@pytest.fixture
def manual(monkeypatch):
    """Gives a module of scripts/manual by its name."""
    if BUILD != ROOT / "build" or not shutil.which("doxygen"):
        pytest.skip("the manual is checked with the usual build, and needs doxygen")
    for folder in ("scripts", "bench"):
        monkeypatch.syspath_prepend(ROOT / folder)
    return lambda name: importlib.import_module(f"manual.{name}")
