"""Builds for other systems, and Java. `./dev test NAME` makes each, and runs the tests of that name."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from mock_driver import mock
from programs import BUILD, MAIN_JOB, execute
from samples import ROOT, noise

pytestmark = pytest.mark.apart


def check_known_pixels(*words, **variables):
    assert execute(*words, **variables).stdout.count("passed: ") == 6


@pytest.mark.parametrize(
    ("name", "emulator", "cpu", "triple"),
    [
        ("arm64", "qemu-aarch64", "cortex-a53", "aarch64-linux-gnu"),
        ("arm32", "qemu-arm", "cortex-a15", "arm-linux-gnueabihf"),
    ],
)
def test_known_pixels_under_qemu(name, emulator, cpu, triple):
    root = ROOT / f"build-{name}" / "sysroot"
    runtime = Path(execute(f"{triple}-g++", "-print-libgcc-file-name").stdout.strip()).parent
    check_known_pixels(
        *(
            emulator,
            "-cpu",
            cpu,
            "-L",
            root,
            "-E",
            f"LD_LIBRARY_PATH={root}/usr/lib/{triple}:{root}/lib/{triple}",
        ),
        root.parent / "bin" / "known_pixels",
        # The file itself, since a 32-bit loader cannot list a folder of a 64-bit host.
        OCL_ICD_VENDORS=f"{root}/etc/OpenCL/vendors/pocl.icd",
        # PoCL links each kernel.
        COMPILER_PATH=f"/usr/{triple}/bin",
        LIBRARY_PATH=f"{runtime}:/usr/{triple}/lib",
    )


def test_arm64_library_is_small_and_fits_16_kb_pages(tmp_path):
    library = tmp_path / "libcloom_jni.so"
    execute("aarch64-linux-gnu-strip", "-o", library, ROOT / "build-arm64/java/libcloom_jni.so")
    assert library.stat().st_size <= 2_000_000
    headers = execute("readelf", "--wide", "--segments", "--dynamic", library).stdout
    assert set(re.findall(r"LOAD .* (0x\w+)\n", headers)) == {"0x4000"}
    assert not re.search("png|jpeg|libcloom.so|libfmt|OpenCL", headers)


@pytest.mark.parametrize("name", ["cloom", "known_pixels"])
def test_macos_programs_are_linked_for_apple_silicon(name):
    program = (ROOT / "build-macos/bin" / name).read_bytes()
    # Mach-O of 64 bits, for arm64, and an executable.
    assert struct.unpack_from("<II4xI", program) == (0xFEEDFACF, 0x0100000C, 2)
    assert b"/System/Library/Frameworks/OpenCL.framework/OpenCL" in program


def test_libcxx(tmp_path):
    programs = ROOT / "build-libcxx" / "bin"
    check_known_pixels(programs / "known_pixels")
    execute(programs / "cloom", "run", MAIN_JOB, ROOT / "docs/before.jpg", "-o", tmp_path / "edges.png")
    assert (
        "must be odd"
        in execute(
            programs / "cloom", "run", "gaussian_blur(0.4e1)", ROOT / "docs/before.jpg", status=2
        ).stderr
    )


@pytest.mark.parametrize(
    ("extension", "start", "package"),
    [
        (".png", b"\x89PNG", "libpng-dev"),
        (".jpg", b"\xff\xd8\xff", "libjpeg-dev"),
        (".tif", b"II*\0", "libtiff-dev"),
        (".webp", b"RIFF    WEBP", "libwebp-dev"),
        (".gif", b"GIF89a", "libgif-dev"),
        (".avif", b"\0\0\0\x20ftypavif", "libavif-dev"),
        (".heic", b"\0\0\0\x20ftypheic", "libheif-dev"),
        (".jxl", b"\xff\x0a", "libjxl-dev"),
        (".exr", b"\x76\x2f\x31\x01", "libopenexr-dev"),
        (".mp4", b"\0\0\0\x20ftypisom", "libavformat-dev"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bare_names_the_package_that_it_lacks(extension, start, package, tmp_path):
    program, source, target = ROOT / "build-bare/bin/cloom", tmp_path / "in", tmp_path / f"out{extension}"
    source.write_bytes(start + bytes(99))
    assert f"install {package}" in execute(program, "run", "sum", source, status=1).stderr
    source.write_bytes(b"YUV4MPEG2 W2 H2 Cmono\nFRAME\nabcd")
    text = "convert(f32)" if extension == ".exr" else "negate"
    assert f"install {package}" in execute(program, "run", text, source, "-o", target, status=1).stderr
    assert list(tmp_path.iterdir()) == [source]
    execute(program, "run", "negate", source, "-o", tmp_path / "out.y4m")


def test_bare_names_the_package_that_reads_models():
    assert (
        "install libprotozero-dev"
        in execute(ROOT / "build-bare/bin/cloom", "info", "model.onnx", status=1).stderr
    )


@pytest.mark.parametrize(
    ("text", "cure"), [('detect_cascade("in.npy")', "install libpugixml-dev"), ("surf", "-DCLOOM_SURF=ON")]
)
def test_bare_names_what_vision_lacks(text, cure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("in.npy", noise((40, 40)))
    assert cure in execute(ROOT / "build-bare/bin/cloom", "run", text, "in.npy", "--json", status=2).stderr


@pytest.fixture(scope="module")
def wine():
    folder = ROOT / "build-windows"
    variables = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    subprocess.run(
        ["wineboot"],
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return lambda name, *words, **options: execute(
        "wine", folder / "bin" / f"{name}.exe", *words, **variables, **options
    )


def test_windows_known_pixels_and_cache(wine):
    assert wine("known_pixels").stdout.count("passed: ") == 6
    assert list(ROOT.glob("build-windows/wine/drive_c/users/*/AppData/Local/cloom/*.program"))


def test_windows_command_on_a_folder(wine, tmp_path):
    folder, name = tmp_path / "照片 in", "é 1.npy"
    [compiler] = ROOT.glob("build-windows/CMakeFiles/*/CMakeCXXCompiler.cmake")
    if re.search(r'COMPILER_VERSION "12\.[0-2]\.', compiler.read_text()):
        assert "not ASCII" in wine("cloom", "run", "sum", folder, status=1).stderr
        folder, name = tmp_path / "photos in", "e 1.npy"
    pixels = noise((37, 19), 3)
    folder.mkdir()
    np.save(folder / name, pixels)
    for flags in [], ["--overwrite"]:
        wine("cloom", "run", "negate", folder, "-o", f"{tmp_path}/out/", *flags)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [name]
    assert np.array_equal(np.load(tmp_path / "out" / name), 255 - pixels)
    assert "without libjpeg" in wine("cloom", "run", "sum", ROOT / "docs/before.jpg", status=1).stderr


def test_windows_pipes_carry_every_byte(wine):
    video = b"YUV4MPEG2 W16 H16 F25:1 Cmono\nFRAME\n" + bytes(range(256))
    words = ["wine", ROOT / "build-windows/bin/cloom.exe", "run", "in", "-", "-o", "-"]
    variables = os.environ | {"WINEPREFIX": str(ROOT / "build-windows/wine"), "WINEDEBUG": "-all"}
    assert (
        subprocess.run(words, input=video, stdout=subprocess.PIPE, env=variables, check=True).stdout == video
    )


def test_windows_doctor(wine):
    text = wine("cloom", "doctor", "--timeout", 120).stdout.lower()
    assert all(words in text for words in ["opencl.dll", "): works", "over 2 s"])
    assert (
        "cannot open the OpenCL library"
        in wine("cloom", "doctor", status=1, CLOOM_OPENCL_LIBRARY="absent.dll").stdout
    )


@pytest.mark.parametrize("variables", [{}, mock("mali")], ids=["device", "mali"])
@pytest.mark.parametrize("name", ["BindingTest", "ToolkitTest"])
def test_java(name, variables, tmp_path):
    path = f"{BUILD}/java/cloom.jar:/usr/share/java/junit4.jar:{tmp_path}"
    execute(
        "javac", "-encoding", "UTF-8", "-cp", path, "-d", tmp_path, *ROOT.glob("tests/bindings/java/*.java")
    )
    # PoCL would replace the JVM's signal handlers.
    chaining = Path(shutil.which("java")).resolve().parents[1] / "lib" / "libjsig.so"
    words = [
        "-Xcheck:jni",
        f"-Djava.library.path={BUILD}/java",
        "-cp",
        path,
        "org.junit.runner.JUnitCore",
        name,
    ]
    report = execute("java", *words, LD_PRELOAD=chaining, **variables).stdout
    assert "OK (" in report
    assert "WARNING" not in report
