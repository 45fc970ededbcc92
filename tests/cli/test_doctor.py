"""The doctor, on broken installations."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from mock_driver import LIBRARY, mock
from programs import BUILD, command, execute, report


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def vendors(tmp_path):
    (tmp_path / "the vendors").mkdir()
    return tmp_path / "the vendors"


@pytest.fixture
def doctor(tmp_path, vendors):
    """Gives the report and its problems, on a system that holds only what the test puts there."""

    def run(devices=None, *flags, status=1, **variables):
        if devices:
            put(vendors / "mock.icd", f"{LIBRARY}\n")
        variables = (
            mock(devices or "radeon", vendors)
            | {"CLOOM_DEBUG_ROOT": tmp_path, "LD_LIBRARY_PATH": ""}
            | variables
        )
        found = report("doctor", *flags, status=status, **variables)
        assert found["works"] == (status == 0)
        assert all(finding["cure"] for finding in found["findings"])
        return found, [finding for finding in found["findings"] if finding["level"] == "problem"]

    return run


def test_this_machine_works():
    text = command("doctor").stdout
    assert all(words in text for words in ["Runtime", "libOpenCL.so", "): works", "Development", "CL/cl.h"])


def test_missing_headers_are_no_problem_for_the_runtime(doctor):
    found, problems = doctor("radeon", status=0)
    assert problems == []
    assert found["development"] == {"headers": None, "link_library": None}
    assert found["runtime"]["variables"]["CLOOM_MOCK"] == "radeon"


def test_no_loader(doctor):
    found, (problem,) = doctor(CLOOM_OPENCL_LIBRARY="absent.so")
    assert found["runtime"]["loader"] is None
    assert "cannot open the OpenCL library" in problem["message"]


@pytest.mark.parametrize(
    ("release", "words"),
    [
        ("ID=ubuntu\nID_LIKE=debian\n", "apt install"),
        ('ID="rocky"\nID_LIKE="rhel centos fedora"\n', "dnf install"),
        ("NAME=Searchlight\nID=nixos\n", "conda install"),
    ],
)
def test_the_error_for_no_device_has_the_systems_own_command(tmp_path, vendors, release, words):
    put(tmp_path / "etc/os-release", release)
    message = command("devices", status=1, CLOOM_DEBUG_ROOT=tmp_path, **mock("", vendors)).stderr
    assert words in message


def test_no_drivers(doctor):
    _, (problem,) = doctor()
    assert "knows no driver" in problem["message"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("libgone.so\n", "libgone.so: cannot open"),
        ("libm.so.6", "not an OpenCL driver"),
        ("", "empty"),
        ("libpocl.so.2\r\n", "Windows line end"),
    ],
)
def test_an_icd_file_that_fails(doctor, vendors, content, words):
    put(vendors / "bad.icd", content)
    _, (problem,) = doctor("radeon", status=0)
    assert problem["message"].startswith(f"{vendors}/bad.icd: ")
    assert words in problem["message"]


def test_skipped_platforms_and_devices_have_their_reasons(doctor):
    found, problems = doctor(
        "tesla,devices=0;clover;mali,available=0;radeon", status=0, CLOOM_DEVICE="abacus"
    )
    assert found["runtime"]["platforms"][::3] == ["NVIDIA CUDA", "AMD Accelerated Parallel Processing"]
    reasons = [
        "'NVIDIA CUDA' has no devices",
        "cloom needs 1.2",
        "Mali-G71 is not available",
        "no device matches 'abacus'",
    ]
    assert all(reason in problem["message"] for reason, problem in zip(reasons, problems, strict=True))


@pytest.mark.parametrize(("fault", "words"), [("crash", "it crashes"), ("hang", "it hangs")])
def test_a_driver_that_fails_as_it_loads(doctor, vendors, fault, words):
    _, (listing, file) = doctor(f"radeon,{fault}=clGetDeviceIDs", "--timeout", 3 if fault == "hang" else 60)
    assert words in listing["message"]
    assert file["message"].startswith(f"{vendors}/mock.icd: {words}")


def test_a_device_that_crashes_in_a_kernel_beside_one_that_works(doctor):
    found, (problem,) = doctor("radeon,crash=clBuildProgram;mali", "--timeout", 300, status=0)
    assert [device["works"] for device in found["runtime"]["devices"]] == [False, True]
    assert "cannot run a kernel: it crashes" in problem["message"]


def test_a_device_that_hangs_in_a_kernel(doctor):
    _, (problem,) = doctor("radeon,hang=clBuildProgram", "--timeout", 8)
    assert "cannot run a kernel: it hangs" in problem["message"]


def test_the_cure_for_an_unregistered_driver_works(doctor, tmp_path):
    put(tmp_path / "etc/ld.so.conf.d/cuda.conf", "# libraries\n/opt/it's here\n")
    put(tmp_path / "opt/it's here/libOpenCL.so.1")
    shutil.copy(LIBRARY, tmp_path / "opt/it's here/libnvidia-opencl.so.1")
    put(tmp_path / "sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n")
    put(tmp_path / "sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n")
    found, (_, driver, gpu) = doctor(CLOOM_MOCK="tesla")
    assert found["runtime"]["other_loaders"] == [f"{tmp_path}/opt/it's here/libOpenCL.so.1"]
    assert "no OpenCL driver lists the NVIDIA GPU at 0000:01:00.0" in gpu["message"]
    execute("bash", "-c", driver["command"].replace("sudo ", ""))
    assert doctor(status=0, CLOOM_MOCK="tesla")[1] == []


def test_a_device_node_that_the_user_may_not_open():
    # Root may open anything, and nobody else may enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        put(root / "dev/dri/renderD128")
        (root / "dev/dri/renderD128").chmod(0)
        root.chmod(0o755)
        done = subprocess.run(
            [shutil.copy(BUILD / "bin/cloom", root), "doctor", "--json"],
            env={"CLOOM_DEBUG_ROOT": folder, "CLOOM_OPENCL_LIBRARY": "absent.so"},
            user=65534 if os.getuid() == 0 else None,
            capture_output=True,
        )
    assert any("may not open" in finding["message"] for finding in json.loads(done.stdout)["findings"])
