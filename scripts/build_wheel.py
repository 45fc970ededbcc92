"""Builds a manylinux wheel for the running Python, with the permissively licensed codecs and their notices.

The compiler and the libraries come from conda-forge, so the wheel does not depend on this machine. It needs
micromamba, and the packages of scripts/wheel-requirements.txt.
"""

import importlib.metadata
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-wheel"
TOOLS = WORK / "tools"
# These lie inside cloom's own code.
COMPILED_IN = ["fmt", "cli11", "nlohmann_json", "opencl-headers"]
# conda-forge lacks these two.
FROM_DEBIAN = ["libprotozero-dev", "fonts-dejavu-core"]
# conda-forge's libjxl needs the C++ library of GCC 12, which sets the oldest system: that of glibc 2.35. Its
# later builds of OpenEXR need a newer one. libheif is left out because it is under the LGPL.
POLICY = f"manylinux_2_35_{platform.machine()}"
SYSTEM = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}[platform.machine()]
PACKAGES = [
    *(
        f"gxx_{SYSTEM}=12",
        f"sysroot_{SYSTEM}=2.28",
        *COMPILED_IN,
        "zlib",
        "libpng",
        "libjpeg-turbo",
        "libtiff",
    ),
    *("libwebp-base", "giflib", "libavif", "libjxl", "openexr=3.3.3", "freetype", "pugixml"),
]
# The wheel holds no FFmpeg, and opens whichever of these the system has.
FFMPEG_VERSIONS = ["5.1", "6.1", "7.1", "8.1", "9.0"]


def run(*words: object, **variables: object) -> None:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run([str(word) for word in words], check=True, env=environment)


def install(prefix: Path, *words: str) -> Path:
    record = prefix / "asked.txt"
    if not record.exists() or record.read_text() != str(words):
        run(
            "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", *words
        )
        record.write_text(str(words))
        # conda keeps the dates of its files, so a build would not see that they have changed.
        for tree in WORK.glob("cp*"):
            shutil.rmtree(tree)
    return prefix


def build() -> Path:
    install(TOOLS, *PACKAGES)
    ffmpegs = [install(WORK / f"ffmpeg-{each}", "--no-deps", f"ffmpeg={each}") for each in FFMPEG_VERSIONS]
    shutil.copytree("/usr/include/protozero", WORK / "headers/protozero", dirs_exist_ok=True)
    options = {
        "CMAKE_CXX_COMPILER": TOOLS / f"bin/{platform.machine()}-conda-linux-gnu-g++",
        "CMAKE_PREFIX_PATH": TOOLS,
        "CMAKE_IGNORE_PREFIX_PATH": "/usr;/usr/local;/",
        "CMAKE_EXE_LINKER_FLAGS": f"-Wl,-rpath-link,{TOOLS}/lib",
        "CLOOM_FFMPEG_HEADERS": ";".join(str(each / "include") for each in ffmpegs),
        "CLOOM_FONT": "../cloom/DejaVuSans.ttf",
        "CLOOM_PROTOZERO_HEADERS": WORK / "headers",
        "CLOOM_WITH_HEIC": "OFF",
    }
    settings = [f"cmake.define.{name}={value}" for name, value in options.items()]
    settings += [f"build-dir={WORK}/{{wheel_tag}}", "cmake.args=-GNinja Multi-Config"]
    run(
        *(sys.executable, "-m", "pip", "wheel", "-v", "--no-deps", "--no-build-isolation", ROOT),
        *("--wheel-dir", WORK / "stages", *(f"--config-settings={each}" for each in settings)),
        CMAKE_BUILD_PARALLEL_LEVEL=os.cpu_count(),
    )
    return next((WORK / "stages").glob("*.whl"))


def packages_in(folder: Path) -> list[dict[str, Any]]:
    """conda's records of all that the unpacked wheel holds. auditwheel has put a hash into each name."""
    records = [json.loads(path.read_text()) for path in TOOLS.glob("conda-meta/*.json")]
    owners = {Path(file).name: record for record in records for file in record["files"]}
    libraries = [re.sub(r"-[0-9a-f]{8}\.so", ".so", path.name) for path in folder.glob("cloom.libs/*")]
    names = {*COMPILED_IN, *(owners[library]["name"] for library in libraries)}
    # The notices of that one are in another package.
    names = {"freetype" if name == "libfreetype6" else name for name in names}
    return [record for record in records if record["name"] in names]


def add_notices(folder: Path) -> None:
    notices = next(folder.glob("*.dist-info")) / "licenses"
    lines = ["This wheel holds these works of others. Each folder here has their notices.\n"]
    for record in sorted(packages_in(folder), key=lambda each: str(each["name"])):
        shutil.copytree(Path(record["extracted_package_dir"], "info/licenses"), notices / record["name"])
        lines.append(f"{record['name']} {record['version']}: {record['license']}")
    for name in FROM_DEBIAN:
        shutil.copy(f"/usr/share/doc/{name}/copyright", notices / f"{name}.txt")
    (notice,) = (
        file
        for file in importlib.metadata.files("nanobind") or []
        if "dist-info" in str(file) and file.name == "LICENSE"
    )
    (notices / "nanobind.txt").write_text(notice.read_text())
    (notices / "THIRD_PARTY.txt").write_text("\n".join(lines) + "\n")


def main() -> None:
    shutil.rmtree(WORK / "stages", ignore_errors=True)
    plain, stages = build(), WORK / "stages"
    run(
        *(
            sys.executable,
            "-m",
            "auditwheel",
            "repair",
            "--strip",
            "--plat",
            POLICY,
            "-w",
            stages / "repaired",
            plain,
        ),
        LD_LIBRARY_PATH=TOOLS / "lib",
        PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    )
    run(
        sys.executable, "-m", "wheel", "unpack", "--dest", stages / "unpacked", *stages.glob("repaired/*.whl")
    )
    (folder,) = stages.glob("unpacked/*")
    shutil.copy("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", folder / "cloom")
    add_notices(folder)
    (ROOT / "dist").mkdir(exist_ok=True)
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", ROOT / "dist", folder)


if __name__ == "__main__":
    main()
