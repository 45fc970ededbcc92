import pytest
from programs import BUILD
from samples import ROOT


@pytest.fixture
def contrib(monkeypatch):
    """The parts of OpenCV that its Python package lacks."""
    if not (BUILD / "tests/libopencv_contrib.so").exists():
        pytest.skip("libopencv-contrib-dev and libopencv-superres-dev are not installed")
    monkeypatch.syspath_prepend(ROOT / "bench")
    from opencv_contrib import Contrib

    return Contrib(BUILD)
