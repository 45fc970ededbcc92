"""Times the builds of the benchmark's pipelines, with no cache. --all adds the gallery and heavy ones."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
from everything import PHOTO
from rows import Pixels, Scene
from timing import COMMAND, ROOT

import cloom

LARGE = [
    "gaussian_blur(0, 50)",
    "gaussian_blur(9)",
    "median_blur(7)",
    "median_blur(31)",
    "box_blur(101)",
    "erode(101)",
    "bilateral_filter(7, 50, 3)",
    "cvt_color(rgb2luv) | cvt_color(luv2rgb)",
    "warp_affine([1, 0.1, 0, 0, 1, 0], interpolation=lanczos4)",
]


def build_seconds(text: str, arrays: dict[str, Pixels]) -> float:
    """From the first build to the last kernel's start, since PoCL finishes a build then."""
    with tempfile.TemporaryDirectory() as folder:
        cold = {"CLOOM_DEBUG": "no_cache", "POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}
        words = ["run", text, "-o", "out.npy", "--trace", "trace.json"]
        for i, (name, array) in enumerate(arrays.items()):
            numpy.save(Path(folder, name), array)
            words += ["--with", f"{name}={name}.npy"] if i else [f"{name}.npy"]
        subprocess.run([COMMAND, *words], check=True, cwd=folder, env=os.environ | cold)
        events = json.loads(Path(folder, "trace.json").read_text())["traceEvents"]
    starts = {
        kind: [each["ts"] for each in events if each.get("cat") == kind] for kind in ("build", "kernel")
    }
    return float(max(starts["kernel"]) - min(starts["build"])) / 1e6


def main() -> None:
    scene = Scene(1280, 720)
    jobs = {
        row.title: (row.text, dict(zip(row.inputs, scene.arrays(row), strict=True))) for row in scene.rows()
    }
    if "--all" in sys.argv:
        # The manual's examples that need nothing but the photo, run a kernel, and have one result.
        examples = re.findall(
            r"^\w+: ([^<\n]*)$", (ROOT / "scripts/manual/examples.txt").read_text(), re.MULTILINE
        )
        unfit = (
            r"next|look|swap|scores|infer|yolo_output|^prior_boxes|^tensor_transform|min_max_loc$|top_k\(3\)$"
        )
        gallery = [text for text in examples if not re.search(unfit, text)]
        photo = numpy.asarray(cloom.resize(cloom.load(PHOTO), 1280, 720, interpolation="area"))
        jobs |= {text: (text, {"rgb": photo}) for text in gallery + LARGE}
    times = sorted(((build_seconds(*job), title) for title, job in jobs.items()), reverse=True)
    print(f"{len(times)} pipelines, on {cloom.Device().name}: median {times[len(times) // 2][0]:.1f} s")
    for seconds, title in times[:8]:
        print(f"{seconds:6.1f} s  {title}")


if __name__ == "__main__":
    main()
