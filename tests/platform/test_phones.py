"""Phones and Macs, as far as mocks show them."""

import re
import shutil
import sys

import numpy as np
import pytest
from mock_driver import LIBRARY, mock
from programs import BUILD, command, execute, in_a_process, python, report
from samples import ROOT

import cloom

PIXEL = BUILD / "tests" / "libmock_pixel.so"
NEGATE = "import cloom, numpy; print(numpy.asarray(cloom.negate(numpy.uint8([5]))))"


def run_the_benchmarks_rows(name):
    sys.path.append(str(ROOT / "bench"))
    from rows import Scene
    from suite import reference, share_near

    assert cloom.Device().name == name
    scene = Scene(150, 90)
    for row in scene.rows():
        first, *rest = scene.arrays(row)
        named = dict(zip(row.inputs[1:], rest, strict=True))
        result = cloom.Pipeline(row.text)(cloom.Image(first), **named)
        # Mali's local memory is ordinary memory, so it pays only for shared counts and totals.
        staged = [re.findall(r"\blocal \w+ (\w+)\[", kernel.source) for kernel in cloom.explain(result)]
        if name.startswith("Mali"):
            assert {each for names in staged for each in names} <= {"counts", "totals"}, row.title
        assert share_near(np.asarray(result), reference(scene, row), row.within) >= 1 - row.share, row.title


@pytest.mark.parametrize(
    ("device", "name"),
    [
        ("mali_t628", "Mali-T628"),
        ("mali", "Mali-G71"),
        ("adreno", "QUALCOMM Adreno(TM) 650"),
        ("apple_m1", "Apple M1"),
        ("radeon", "AMD Radeon (TM) R9 M375 (Capeverde)"),
        ("powervr", "PowerVR B-Series BXE-4-32"),
    ],
)
def test_the_benchmarks_pipelines(device, name):
    in_a_process(run_the_benchmarks_rows, name, **mock(device))


def test_adreno_gets_small_kernels():
    # No stretch of the Thue-Morse sequence comes three times in a row, so the chain is not taken for a loop.
    text = "|".join(["negate", "bitwise_not"][i.bit_count() % 2] for i in range(40))
    chain = f"cloom.Pipeline('{text}')(numpy.uint8([1]))"
    code = f"import cloom, numpy; print(len(cloom.explain({chain})))"
    assert [python(code, **mock(device)).stdout for device in ("mali", "adreno")] == ["1\n", "3\n"]


@pytest.mark.parametrize(
    ("device", "extensions", "shares"),
    [
        (
            "mali",
            "cl_arm_import_memory_dma_buf cl_arm_import_memory_android_hardware_buffer cl_khr_egl_image",
            "dma ahb blob egl texture",
        ),
        (
            "adreno",
            "cl_qcom_ion_host_ptr cl_qcom_android_ahardwarebuffer_host_ptr cl_khr_gl_sharing",
            "dma ahb blob texture",
        ),
        ("mali", "cl_khr_external_memory_dma_buf cl_khr_external_memory_android_hardware_buffer", "dma blob"),
        ("mali", "", ""),
        (
            "mali,refuses=all",
            "cl_arm_import_memory_dma_buf cl_arm_import_memory_android_hardware_buffer cl_khr_egl_image",
            "",
        ),
        ("mali,refuses=writing", "cl_khr_egl_image", "egl texture for reading"),
        ("adreno,page=1048576", "cl_qcom_ion_host_ptr", "dma"),
    ],
    ids=["arm", "qualcomm", "khronos", "none", "refusing", "read_only", "large_pages"],
)
def test_imports(device, extensions, shares):
    done = execute(
        BUILD / "bin" / "external_tests",
        "--gtest_filter=-Surfaces.*",
        CLOOM_SHARES=shares,
        CLOOM_MOCK_LIBRARY=LIBRARY,
        LD_LIBRARY_PATH=BUILD / "tests" / "mock" / "libraries",
        **mock(f"{device},extensions={extensions}"),
    )
    assert "[  PASSED  ] 12 tests" in done.stdout


@pytest.mark.parametrize(
    ("extensions", "shares"),
    [
        ("cl_khr_d3d11_sharing cl_intel_d3d11_nv12_media_sharing", "d3d11 nv12"),
        ("cl_nv_d3d11_sharing", "d3d11"),
        ("cl_khr_d3d10_sharing", "d3d10"),
        ("cl_nv_d3d10_sharing", "d3d10"),
        ("cl_khr_dx9_media_sharing", "d3d9 nv12"),
        ("cl_intel_va_api_media_sharing", "va_api nv12"),
    ],
)
def test_video_surfaces(extensions, shares):
    done = execute(
        BUILD / "bin" / "external_tests",
        "--gtest_filter=Surfaces.*",
        CLOOM_SHARES=shares,
        CLOOM_MOCK_LIBRARY=LIBRARY,
        **mock(f"intel_gpu,extensions={extensions}"),
    )
    assert "[  PASSED  ] 5 tests" in done.stdout


@pytest.fixture
def android(tmp_path):
    """A system whose libOpenCL.so is no library, and whose other names are absent."""
    (tmp_path / "libOpenCL.so").write_text("not a library" * 10)
    return mock("mali") | {
        "CLOOM_DEBUG": "as_android",
        "CLOOM_DEBUG_ROOT": tmp_path,
        "CLOOM_CACHE_DIR": "",
        "LD_LIBRARY_PATH": tmp_path,
        "TMPDIR": tmp_path,
    }


@pytest.mark.parametrize("place", ["libOpenCL-pixel.so", "vendor/lib64/egl/libGLES_mali.so"])
def test_android_finds_the_vendors_library(android, tmp_path, place):
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(PIXEL, tmp_path / place)
    assert python(NEGATE, **android).stdout == "[250]\n"
    assert list(tmp_path.glob("cloom/*.program"))


def test_android_with_no_library_names_each_reason(android):
    message = command("devices", status=1, **android).stderr
    assert all(words in message for words in ["invalid ELF", "libPVROCL.so", "<uses-native-library>"])


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        ("libadsprpc.so\nlibOpenCL.so 64\n", "an app may open libOpenCL.so"),
        ("# libOpenCL.so\n", "no app can"),
    ],
)
def test_the_doctor_on_android(android, tmp_path, listed, words):
    shutil.copy(PIXEL, tmp_path / "libOpenCL.so")
    (tmp_path / "vendor/etc").mkdir(parents=True)
    (tmp_path / "vendor/etc/public.libraries.txt").write_text(listed)
    (finding,) = report("doctor", **android)["findings"]
    assert words in finding["message"]


def test_a_macs_library_advice_and_cache(tmp_path):
    mac = {"CLOOM_DEBUG": "as_macos", "CLOOM_CACHE_DIR": "", "HOME": tmp_path}
    text = command("doctor", status=1, **mac).stdout
    assert all(words in text for words in ["OpenCL.framework/OpenCL", "part of macOS", "have no f64"])
    python(NEGATE, CLOOM_OPENCL_LIBRARY="libOpenCL.so.1", **mac, **mock("apple_m1"))
    assert list(tmp_path.glob("Library/Caches/cloom/*.program"))
