"""The main job, outside the checkout, from each way to install cloom."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import cv2
import pytest
from programs import BUILD, MAIN_JOB, command, execute
from reference import assert_same, main_job
from samples import ROOT, noise

PHOTO = noise((37, 23), 3) // 4
EXAMPLE = ROOT / "examples/edges.cpp"
IN_PYTHON = f"import cloom; cloom.save(cloom.Pipeline({MAIN_JOB!r})(cloom.load('in.png')), 'out.png')"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    cv2.imwrite("in.png", PHOTO[..., ::-1])


def assert_edges(*words, **variables):
    execute(*words, **variables)
    assert_same(cv2.imread("out.png", cv2.IMREAD_UNCHANGED), main_job(PHOTO))
    os.remove("out.png")


def assert_with_cmake(folder, lines, *options):
    (folder / "CMakeLists.txt").write_text(f"""
cmake_minimum_required(VERSION 3.25)
project(app CXX)
{lines}
add_executable(app "{EXAMPLE}")
target_link_libraries(app PRIVATE cloom::cloom cloom::io)
""")
    # CMake has hung with TSan preloaded.
    execute("cmake", "-B", "build", "-GNinja", *options, LD_PRELOAD="")
    execute("cmake", "--build", "build", "--parallel", os.cpu_count(), LD_PRELOAD="")
    assert_edges("build/app", "in.png", "out.png")


def assert_installed(folder, prefix):
    assert_edges(prefix / "bin/cloom", "run", MAIN_JOB, "in.png", "-o", "out.png")
    assert_with_cmake(folder, "find_package(cloom 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")
    descriptions = next(prefix.rglob("pkgconfig"))
    flags = execute("pkg-config", "--cflags", "--libs", "cloom-io", PKG_CONFIG_PATH=descriptions).stdout
    execute(
        "g++", "-std=c++20", EXAMPLE, *shlex.split(os.environ.get("CXXFLAGS", "") + " " + flags), "-o", "app"
    )
    assert_edges("./app", "in.png", "out.png", LD_LIBRARY_PATH=descriptions.parent)
    assert r"\-\-skip\-existing" in (prefix / "share/man/man1/cloom.1").read_text()
    assert (prefix / "share/bash-completion/completions/cloom").read_text() == command(
        "completion", "bash"
    ).stdout


def assert_pip_installs(folder, what, python=sys.executable):
    execute(python, "-m", "venv", "venv")
    execute("venv/bin/pip", "install", what)
    assert_edges("venv/bin/python", "-c", IN_PYTHON)
    assert_edges("venv/bin/cloom", "run", MAIN_JOB, "in.png", "-o", "out.png")
    assert {path.name for path in (folder / "venv").glob("lib/*/*/cloom/*.pyi")} == {
        "__init__.pyi",
        "_core.pyi",
    }


def test_an_installed_prefix(tmp_path):
    execute("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    assert_installed(tmp_path, (tmp_path / "first").rename(tmp_path / "moved"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("cloom d", "devices doctor"),
        ("cloom run --sk", "--skip-existing"),
        ("cloom ops sob", "sobel sobel_magnitude"),
    ],
)
def test_completion(words, expected):
    ask = f'COMP_WORDS=({words}); COMP_CWORD={words.count(" ")}; _cloom; echo "${{COMPREPLY[@]}}"'
    assert execute("bash", "-c", command("completion", "bash").stdout + ask).stdout.strip() == expected


@pytest.mark.apart
def test_the_deb_with_its_shared_libraries(tmp_path):
    package = next((ROOT / "build-deb").glob("cloom_*.deb"))
    assert "libpng" in execute("dpkg-deb", "--field", package, "Depends").stdout
    execute("dpkg-deb", "--extract", package, "root")
    assert_installed(tmp_path, tmp_path / "root/usr")
    symbols = execute("nm", "--dynamic", next(tmp_path.rglob("libcloom.so"))).stdout.split()
    assert not [name for name in symbols if name.startswith("cl") and name[2].isupper()]
    for library in ("libcloom.so", "libcloom_io.so", "libcloom_vision.so", "libcloom_nn.so"):
        listed = execute(
            "nm", "--dynamic", "--defined-only", "--demangle", next(tmp_path.rglob(library))
        ).stdout
        names = set(re.findall(r"(?m)^\w+ \w (?:\w+ (?:name )?for )?([\w:]+)", listed))
        public = set(re.findall(r"\w+", "".join(map(Path.read_text, tmp_path.rglob("include/cloom/*.hpp")))))
        # The public headers mention some of the private namespaces, for their handles.
        public = (public | {"detail"}) - {"exec", "runtime", "opdef", "kernel", "pipeline"}
        assert names
        assert {
            name for name in names if not name.startswith("cloom::") or name.split("::")[1] not in public
        } == set()
    assert execute("man", "--warnings", "-l", "root/usr/share/man/man1/cloom.1").stderr == ""


@pytest.mark.apart
def test_fetch_content(tmp_path):
    commit = execute("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip()
    assert_with_cmake(
        tmp_path,
        f"""include(FetchContent)
FetchContent_Declare(cloom GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit})
FetchContent_MakeAvailable(cloom)""",
    )


@pytest.mark.apart
def test_the_wheel_on_a_system_with_no_opencl(tmp_path, monkeypatch):
    """`./dev wheel` has made it, for the Python that its own environment has."""
    wheel = max(ROOT.glob("dist/cloom-*manylinux*.whl"), key=os.path.getmtime)
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden/libOpenCL.so.1").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "hidden"))
    assert_pip_installs(tmp_path, f"{wheel}[cpu]", ROOT / "build-wheel/venv/bin/python")
    shutil.copy(ROOT / "docs/before.jpg", "photo.jpg")
    execute(
        "venv/bin/python", "-c", re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    )
    assert cv2.imread("edges.png").any()
    # This system has a loader that knows no driver.
    monkeypatch.setenv("OCL_ICD_VENDORS", f"{tmp_path}/hidden/")
    monkeypatch.delenv("LD_LIBRARY_PATH")
    assert "Intel(R) OpenCL" in execute("venv/bin/cloom", "devices").stdout
    for name in ("a.jpg", "a.tif", "a.webp", "a.gif", "a.avif", "a.jxl"):
        execute("venv/bin/cloom", "run", 'draw_text("a", 20)', "in.png", "-o", name)
        assert "37" in execute("venv/bin/cloom", "info", name).stdout
    execute("ffmpeg", "-f", "lavfi", "-i", "testsrc=size=64x48:rate=5:duration=1", "in.mp4")
    execute("venv/bin/cloom", "run", "negate", "in.mp4", "-o", "out.mp4")
    assert json.loads(execute("venv/bin/cloom", "info", "out.mp4", "--json").stdout)[0]["frames"] == 5
    (notices,) = tmp_path.glob("venv/lib/*/*/cloom-*/licenses")
    assert {"LICENSE", "libjpeg-turbo", "freetype", "nanobind.txt"} <= set(os.listdir(notices))
    assert not re.search(r"GPL(?!.* OR )", (notices / "THIRD_PARTY.txt").read_text())


@pytest.mark.apart
def test_pip_from_git(tmp_path):
    assert_pip_installs(tmp_path, f"git+{ROOT.as_uri()}")
