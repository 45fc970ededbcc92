"""Times the builds of the gallery's pipelines and of some heavy ones, on an RGB picture, with no cache."""

import itertools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from timing import COMMAND, ROOT

LARGE = [
    "gaussian_blur(0, 50)",
    "gaussian_blur(9)",
    "median_blur(5)",
    "median_blur(7)",
    "median_blur(31)",
    "box_blur(101)",
    "erode(101)",
    "bilateral_filter(7, 50, 3)",
    "gray | corner_harris(3, 3, 0.04)",
    "cvt_color(rgb2luv) | cvt_color(luv2rgb)",
    "warp_affine([1, 0.1, 0, 0, 1, 0], interpolation=lanczos4)",
]


def build_seconds(text: str) -> float:
    """The longest build, plus the longest wait for a kernel to start, since PoCL finishes a build then."""
    with tempfile.TemporaryDirectory() as folder:
        cold = {"CLOOM_DEBUG": "no_cache", "POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}
        words = ["run", text, str(ROOT / "docs/before.jpg"), "-o", "out.npy", "--trace", "trace.json"]
        subprocess.run([COMMAND, *words], check=True, cwd=folder, env=os.environ | cold)
        events = json.loads(Path(folder, "trace.json").read_text())["traceEvents"]
    builds = [event for event in events if event.get("cat") == "build"]
    starts = [
        builds[-1]["ts"] + builds[-1]["dur"],
        *(event["ts"] for event in events if event.get("cat") == "kernel"),
    ]
    return (
        float(max(each["dur"] for each in builds) + max(b - a for a, b in itertools.pairwise(starts))) / 1e6
    )


def main() -> None:
    texts = re.findall(r"^\d+\. `(.*)`", (ROOT / "docs/gallery.md").read_text(), re.MULTILINE) + LARGE
    times = sorted(((build_seconds(text), text) for text in texts), reverse=True)
    subprocess.run([COMMAND, "devices"], check=True)
    print(f"The slowest kernel of each of {len(times)} pipelines: median {times[len(times) // 2][0]:.1f} s")
    for seconds, text in times[:6]:
        print(f"{seconds:6.1f} s  {text}")


if __name__ == "__main__":
    main()
