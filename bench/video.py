"""A 1080p H.264 file through `negate` to H.264, against ffmpeg's own filter, from start to exit."""

import subprocess
import tempfile
from pathlib import Path

from timing import COMMAND, Work, compare

import cloom

FRAMES = 250


def program(*words: object) -> Work:
    return lambda: subprocess.run([str(word) for word in words], check=True)


def encoder_settings(path: Path) -> bytes:
    """x264 writes them into the stream."""
    return path.read_bytes().split(b" - options: ", 1)[1].split(b"\0", 1)[0]


def main() -> None:
    print(f"On {cloom.Device().name}")
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, f"{name}.mp4") for name in ("in", "ours", "theirs"))
        program(*ffmpeg, "-f", "lavfi", "-i", "testsrc2=size=1920x1080", "-frames:v", FRAMES, source)()
        result = compare(
            program(COMMAND, "run", "negate", source, "-o", ours),
            program(*ffmpeg, "-i", source, "-vf", "negate", theirs),
            pairs=5,
        )
        if encoder_settings(ours) != encoder_settings(theirs):
            raise SystemExit("the two did not use the same settings of x264")
    rates = [FRAMES * 1e6 / time for time in (result.ours_us, result.theirs_us)]
    print(f"cloom {rates[0]:.1f} fps, ffmpeg {rates[1]:.1f} fps: {result.ratio:.2f} of ffmpeg's speed")


if __name__ == "__main__":
    main()
