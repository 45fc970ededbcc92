"""Makes and reads videos with the ffmpeg and ffprobe programs, as independent readers."""

import json
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from media import needs
from programs import command, execute

import cloom


def needs_ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    needs(".mkv")


def ffmpeg(words, *more, input=None):
    done = subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *words.split(), *more], input=input, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def encode(frames, layout, words, name, size=None):
    """Makes a video of frames whose samples are laid out as that pixel format."""
    width, height = size or frames[0].shape[1::-1]
    data = b"".join(frame.tobytes() for frame in frames)
    ffmpeg(f"-f rawvideo -pix_fmt {layout} -s {width}x{height} -i - {words}", f"file:{name}", input=data)
    return name


def decode(name, layout, shape, dtype=np.uint8, before="", after=""):
    words = f"-f rawvideo -vsync passthrough -pix_fmt {layout} {after} -"
    return np.frombuffer(ffmpeg(f"{before} -i", f"file:{name}", *words.split()), dtype).reshape(-1, *shape)


def probe(name, *words):
    return json.loads(execute("ffprobe", "-v", "error", *words, "-of", "json", f"file:{name}").stdout)


def stream_in(name, kind="v"):
    streams = probe(name, "-show_streams", "-select_streams", kind)["streams"]
    return streams[0] if streams else None


def frames_in(name, kind="v"):
    return probe(name, "-show_frames", "-select_streams", kind)["frames"]


def times_in(name, kind="v"):
    return np.array(
        [float(frame.get("best_effort_timestamp_time", "nan")) for frame in frames_in(name, kind)]
    )


def run_both(text, source, target, *, native=False, rate=None, **writing):
    """Runs a pipeline from the command and from Python, which must agree. Gives its notices."""
    flags = ["--native"] * native + [f"--rate={rate}"] * bool(rate)
    flags += ["--no-audio" if name == "audio" else f"--{name}={value}" for name, value in writing.items()]
    said = command("run", text, source, "-o", target, *flags).stderr
    twin, pipeline = Path(target).with_stem("by Python"), cloom.Pipeline(text)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        reader = cloom.VideoReader(source, native=native, rate=rate)
        with cloom.VideoWriter(twin, like=reader, **writing) as writer:
            for image, time in reader:
                writer.write(pipeline(image), time)
    assert [f"cloom: {each.message}".replace(str(twin), str(target)) for each in notices] == said.splitlines()
    ours, pythons = (ffmpeg("-i", f"file:{name}", "-f", "framemd5", "-") for name in (target, twin))
    assert ours == pythons
    return said
