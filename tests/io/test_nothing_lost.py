"""Damaged inputs, refused outputs, and what a script relies on."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from programs import BUILD, command
from reference import assert_same
from samples import noise
from videos import ffmpeg, needs_ffmpeg

import cloom


def everything_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def a_video(name, words=""):
    needs_ffmpeg()
    ffmpeg(f"-f lavfi -i testsrc2=size=128x96:d=2 -f lavfi -i sine=d=2 {words} {name}")
    return Path(name).read_bytes()


def assert_refused_with_nothing_replaced(name, cause):
    Path("old.mkv").write_text("precious")
    before = everything_here()
    for text, words in [("negate", ["old.mkv"]), ("negate", [name, "--overwrite"]), ("in", ["old.mkv"])]:
        assert cause in command("run", text, name, "-o", *words, status=1).stderr
    assert everything_here() == before
    with pytest.raises(cloom.Error, match=cause):
        list(cloom.VideoReader(name))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.mp4", ""),
        ("a.mp4", "-movflags faststart"),
        ("a.mp4", "-movflags frag_keyframe+empty_moov -g 10"),
        ("a.mkv", ""),
        ("a.webm", "-live 1 -c:v vp8"),
        ("a.avi", ""),
        ("a.ts", ""),
    ],
)
@pytest.mark.parametrize("share", [0.55, 0.98])
def test_a_cut_video(name, words, share):
    whole = a_video(name, words)
    Path(name).write_bytes(whole[: int(len(whole) * share) | 1])
    assert_refused_with_nothing_replaced(name, "cut short")


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "h264"), ("a.mkv", "ffv1 -level 3"), ("a.ts", "mpeg2video")]
)
def test_a_video_with_a_hole(name, codec):
    data = bytearray(a_video(name, f"-c:v {codec} -an"))
    data[len(data) // 2 : len(data) // 2 + 1500] = bytes(1500)
    Path(name).write_bytes(data)
    assert_refused_with_nothing_replaced(name, "damaged")


def test_ffmpeg_is_needed_only_for_a_container(tmp_path):
    a_video("a.mp4")
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W2 H2 Cmono\nFRAME\nabcd")
    for version in range(57, 70):
        Path(f"libavutil.so.{version}").touch()
    assert "install ffmpeg" in command("run", "sum", "a.mp4", status=1, LD_LIBRARY_PATH=tmp_path).stderr
    command("run", "in", "a.y4m", "-o", "b.y4m", LD_LIBRARY_PATH=tmp_path)


def test_a_file_that_only_starts_like_a_video_leaves_nothing():
    Path("bad.mp4").write_bytes(b"\0\0\0\x20ftypisom" + bytes(99))
    assert "cannot read 'bad.mp4'" in command("run", "in", "bad.mp4", "-o", "out.mp4", status=1).stderr
    assert [path.name for path in Path().iterdir()] == ["bad.mp4"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["-o", "old.png", "--trace", "a.png"], 2, "give --trace a file of its own"),
        (["-o", "old.png", "--trace", "old.png"], 2, "would both be written"),
        (["-o", "x=old.png", "-o", "y=y.jpg"], 2, "cannot hold f32"),
        (["-o", "x=old.png", "-o", "y=y.xcf"], 2, "must end in"),
        (["-o", "x=old.png", "-o", "z=z.npy"], 2, "names no result 'z'"),
        (["-o", "x=old.png", "-o", "x=a.png"], 2, "is an input"),
        (["-o", "x=old.png", "-o", "y=missing/y.npy"], 1, "missing/y.npy"),
    ],
)
def test_every_output_is_checked_before_any_is_written(words, status, message):
    cloom.save(noise((8, 8)), "a.png")
    Path("old.png").write_text("precious")
    before = everything_here()
    assert (
        message in command("run", "y = convert(f32); x = in | negate", "a.png", *words, status=status).stderr
    )
    assert everything_here() == before


def test_a_run_in_place_that_is_stopped_says_what_is_done():
    image, names = noise((700, 500), 3), [f"in/{i:03}.png" for i in range(8 * os.cpu_count() + 24)]
    Path("in").mkdir()
    cloom.save(image, "original.png")
    for name in names:
        os.link("original.png", name)
    words = [BUILD / "bin/cloom", "run", "negate", "in", "-o", "in", "--overwrite"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while Path(names[0]).samefile("original.png") and process.poll() is None:
            time.sleep(0.001)
        process.terminate()
        said = process.stderr.read()
    assert process.returncode == -signal.SIGTERM
    done = [name for name in names if not Path(name).samefile("original.png")]
    assert said.splitlines()[1:] == [f"cloom: done '{name}'" for name in done]
    assert f"{len(done)} of {len(names)} files are done" in said
    assert_same(cloom.load(done[-1]), 255 - image)


@pytest.fixture
def sums():
    """Each file's sum, by name. The first takes longest."""
    images = {
        name: noise((side, side))
        for name, side in [("z.png", 1500), ('a "b": \\\n.png', 3), ("--json", 4), ("é.png", 5)]
    }
    for name, image in images.items():
        cloom.save(image, "next.png")
        os.rename("next.png", name)
    return {name: int(image.sum()) for name, image in images.items()}


def test_json_lines_come_in_the_order_of_the_inputs(sums):
    lines = command("run", "sum", "--jsonl", "--", *sums).stdout.splitlines()
    rows = [json.loads(line) for line in lines]
    assert [(Path(row["file"]), row["result"]) for row in rows] == [
        (Path(name), [sums[name]]) for name in sums
    ]
    assert (
        command("run", "sum", "z.png", "é.png", "--json").stdout
        == f"z.png: [{sums['z.png']}]\né.png: [{sums['é.png']}]\n"
    )


def test_a_named_pipe_in_a_folder_is_left_out(sums):
    os.mkfifo("pipe.png")
    done = command("run", "sum", ".", "--jsonl")
    assert len(done.stdout.splitlines()) == len(sums)
    assert "left out 1 file" in done.stderr


@pytest.mark.parametrize("source", ["/dev/zero", "/dev/urandom"])
def test_an_endless_input_is_refused_by_its_first_bytes(source):
    assert "it is not a PNG" in command("run", "sum", source, status=1).stderr
    with pytest.raises(cloom.Error, match="it is not a PNG"):
        cloom.load(source)


@pytest.mark.parametrize("text", ["gaussian_blur(4)", "cvt_color(rgb2hsv)", "convert(f32)"])
def test_a_mistake_in_a_folder_run_is_told_once(sums, text):
    said = command("run", text, ".", "-o", "out/", status=2).stderr
    assert said.count("cloom:") == 1
