"""Y4M and raw frames, on pipes and in files. They need no FFmpeg."""

import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from mock_driver import mock
from programs import BUILD, command, in_a_process
from reference import assert_same
from samples import noise

import cloom

CLOOM = BUILD / "bin/cloom"


def piped(data, text, *words, status=0):
    done = subprocess.run(
        [CLOOM, "run", text, "-", "-o", "-", *words], input=data, capture_output=True, timeout=300
    )
    assert done.returncode == status, done.stderr
    return done


def y4m(fields, frames, line=b"FRAME\n"):
    return f"YUV4MPEG2 {fields}\n".encode() + b"".join(line + frame.tobytes() for frame in frames)


def frames_of(count, length):
    return list(noise((length, count)))


@pytest.mark.parametrize(
    ("fields", "length"),
    [
        ("W16 H8 F25:1 Ip A1:1 C420jpeg XYSCSS=420JPEG", 192),
        ("W5 H3 F30000:1001", 27),
        ("H3 W5 C422", 33),
        ("W1 H1 C444", 3),
        ("W7 H3 Cmono", 21),
        ("W5 H3 C420p10", 54),
    ],
)
def test_in_alone_copies_every_byte(fields, length):
    for stream in (
        y4m(fields, frames_of(3, length)),
        y4m(fields, frames_of(2, length), b"FRAME Ip\n"),
        y4m(fields, []),
    ):
        assert piped(stream, "in").stdout == stream


def test_operators_see_rgb_and_the_stream_keeps_its_form():
    frames = frames_of(5, 36 * 22 * 3 // 2)
    rgb = [cv2.cvtColor(frame.reshape(33, 36), cv2.COLOR_YUV2RGB_I420) for frame in frames]
    stream = y4m("W36 H22 F30000:1001 Ip A1:1 C420mpeg2", frames)
    negatives = [cv2.cvtColor(255 - each, cv2.COLOR_RGB2YUV_I420) for each in rgb]
    assert piped(stream, "negate").stdout == y4m(
        "W36 H22 F30000:1001 Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED", negatives
    )
    grays = [cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in rgb]
    assert piped(stream, "gray").stdout == y4m("W36 H22 F30000:1001 Ip A1:1 Cmono XCOLORRANGE=FULL", grays)
    assert piped(stream, "in", "--format", "rgb").stdout == np.stack(rgb).tobytes()


def test_an_odd_size_and_a_full_range():
    frame = np.repeat(np.uint8([100, 100, 180]), [15, 6, 6])
    stream = y4m("W5 H3 C420jpeg XCOLORRANGE=FULL", [frame])
    assert piped(stream, "add(0)").stdout == stream
    assert piped(stream, "in", "--format", "rgb").stdout == bytes([173, 73, 50]) * 15


def test_deep_frames_are_reduced_with_a_notice_or_kept():
    samples = noise((7, 3), 1, "u16") >> 4
    stream = y4m("W7 H3 F25:1 Ip Cmono12 XCOLORRANGE=FULL", [samples])
    assert piped(stream, "negate", "--native").stdout.endswith((4095 - samples).tobytes())
    reduced = piped(stream, "negate")
    assert reduced.stdout.endswith((255 - np.uint8(np.rint(samples * (255 / 4095)))).tobytes())
    assert reduced.stderr.decode().splitlines() == [
        "cloom: reading '-' reduces 12 bits to 8 bits; --native, or native, keeps them"
    ]


def test_python_reads_and_writes_as_the_command_does():
    stream = y4m("W36 H22 F30000:1001 Ip A4:3 C422", frames_of(3, 36 * 22 * 2))
    Path("a.y4m").write_bytes(stream)
    with cloom.VideoReader("a.y4m") as reader, cloom.VideoWriter("b.y4m", like=reader) as writer:
        assert (reader.info().frames, reader.info().shape) == (3, (22, 36, 3))
        for i, (image, time) in enumerate(reader):
            assert time == pytest.approx(i * 1001 / 30000)
            writer.write(cloom.negate(image), time)
    assert Path("b.y4m").read_bytes() == piped(stream, "negate").stdout


def write_frames_of_two_sizes():
    with cloom.VideoWriter("old.y4m") as writer:
        writer.write(noise((8, 4)))
        writer.write(noise((8, 6)))


def test_a_writer_that_fails_replaces_nothing():
    Path("old.y4m").write_text("precious")
    with pytest.raises(cloom.UsageError, match="the frames change from 8x4"):
        write_frames_of_two_sizes()
    assert [path.read_text() for path in Path().iterdir()] == ["precious"]


def test_raw_frames():
    frames = frames_of(3, 36 * 33)
    raw = ["--raw", "nv21", "--size", "36x22"]
    assert piped(np.stack(frames).tobytes(), "in", *raw).stdout == np.stack(frames).tobytes()
    assert piped(frames[0].tobytes(), "in", *raw, "--format", "y4m", "--rate", "30").stdout.startswith(
        b"YUV4MPEG2 W36 H22 F30:1 Ip C420jpeg"
    )
    Path("frame.yuv").write_bytes(frames[0].tobytes())
    command("run", "in", "frame.yuv", *raw, "-o", "frame.png")
    assert_same(cloom.load("frame.png"), cv2.cvtColor(frames[0].reshape(33, 36), cv2.COLOR_YUV2RGB_NV21))
    assert b"are --raw and --size right?" in piped(bytes(99), "in", *raw, status=1).stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add(frame)", [10, 31, 72]),
        ("add(previous)", [20, 50, 120]),
        ("d = absdiff(previous); previous = in; d", [0, 20, 40]),
        ("previous | convert(u8, 1, frame)", [10, 11, 13]),
    ],
)
def test_the_frame_number_and_the_previous_result(text, expected):
    frames = [np.full((3, 5), level, np.uint8) for level in (10, 30, 70)]
    assert (
        piped(np.stack(frames).tobytes(), text, "--raw", "gray", "--size", "5x3").stdout
        == np.repeat(np.uint8(expected), 15).tobytes()
    )
    assert [result[0, 0] for result in cloom.Pipeline(text).stream(frames)] == expected


def test_frames_to_a_folder_and_to_numbers():
    frames = frames_of(3, 21)
    Path("a.y4m").write_bytes(y4m("W7 H3 Cmono", frames))
    command("run", "in", "a.y4m", "-o", "frames/")
    assert_same(cloom.load("frames/000002.png"), frames[2].reshape(3, 7))
    assert command("run", "sum", "a.y4m").stdout.split() == [str(frame.sum()) for frame in frames]
    assert "has several frames" in command("run", "in", "a.y4m", "-o", "a.png", status=2).stderr
    assert "1 kernel" in command("explain", "negate", "a.y4m").stdout


@pytest.mark.parametrize("text", ["in", "add(0)"])
def test_a_cut_stream_gives_its_whole_frames(text):
    stream = y4m("W7 H3 Cmono XCOLORRANGE=FULL", frames_of(3, 21))
    for missing in (1, 21, 24):
        done = piped(stream[:-missing], text, status=1)
        assert (done.stdout, b"cut short after 2 whole frames" in done.stderr) == (stream[:-27], True)
    Path("cut.y4m").write_bytes(stream[:-1])
    Path("old.y4m").write_text("precious")
    command("run", text, "cut.y4m", "-o", "old.y4m", status=1)
    assert Path("old.y4m").read_text() == "precious"


@pytest.mark.parametrize("text", ["in", "add(0)"])
def test_a_closed_pipe_ends_an_endless_stream_quietly(text):
    words = [CLOOM, "run", text, "/dev/zero", "--raw", "gray", "--size", "64x64", "-o", "-"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(9000) == bytes(9000)
        process.stdout.close()
        assert (process.wait(300), process.stderr.read()) == (0, b"")


def test_a_live_source_gets_each_frame_back_before_it_sends_the_next():
    words = [CLOOM, "run", "add(1)", "-", "--raw", "gray", "--size", "2x2", "-o", "-"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for level in range(3):
            process.stdin.write(bytes([level] * 4))
            assert process.stdout.read(4) == bytes([level + 1] * 4)


@pytest.mark.parametrize(
    ("data", "text", "status", "message"),
    [
        (b"", "in", 1, "it is empty"),
        (b"\x89PNG\r\n", "in", 1, "not a Y4M stream"),
        (b"YUV4MPEG2 W0 H2\n", "in", 1, "W0"),
        (b"YUV4MPEG2 W1 H1 Cmono\nFRAME\nabc\n", "in", 1, "frame 1 does not start"),
        (b"YUV4MPEG2 W1 H1 Cmono\nFRAME\na", "convert(f32)", 2, "end with convert(u8)"),
        (b"YUV4MPEG2 W1 H1 Cmono\nFRAME\na", "cvt_color(gray2rgba)", 2, "cannot hold"),
    ],
)
def test_a_bad_stream(data, text, status, message):
    assert message in piped(data, text, status=status).stderr.decode()


def check_a_stream():
    frame = np.empty((23, 37, 3), np.uint8)
    counts = []

    def camera():
        for i in range(300):
            frame[...] = noise((37, 23), 3, seed=i % 7)
            counts.append(cloom.counters().buffers_allocated)
            yield frame

    results = list(cloom.Pipeline("negate").stream(camera()))
    assert len(results) == 300
    for i, result in enumerate(results):
        assert_same(result, 255 - noise((37, 23), 3, seed=i % 7))
    assert counts[-1] == counts[20]


@pytest.mark.parametrize(
    "variables",
    [{}, mock("tesla"), mock("mali"), mock("radeon,allocation=1024")],
    ids=["own", "discrete", "mapped", "banded"],
)
def test_a_stream_keeps_its_order_and_allocates_nothing_for_a_frame(variables):
    in_a_process(check_a_stream, **variables)
