"""Videos in containers: their times, samples, tags and sound."""

from pathlib import Path

import numpy as np
import pytest
from media import needs
from PIL import Image
from programs import command, report
from reference import assert_same
from samples import cover, noise, picture
from videos import decode, encode, ffmpeg, frames_in, needs_ffmpeg, probe, run_both, stream_in, times_in

import cloom

SIZE, SHAPE = (64, 48), (48, 64, 3)
TAGS = ("color_space", "color_range", "color_primaries", "color_transfer")
UNEVEN = "-vf settb=1/1000,setpts=N*33+mod(N*N\\,7)*4 -vsync passthrough -enc_time_base 1/1000"
HLG = "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67 -color_range tv"


@pytest.fixture(autouse=True)
def the_programs_and_the_libraries():
    needs_ffmpeg()


def pattern(words, name, seconds=0.4, size="64x48"):
    ffmpeg(f"-f lavfi -i testsrc=size={size}:rate=25:d={seconds} {words}", f"file:{name}")
    return name


def tags_in(name):
    return [stream_in(name).get(key, "unknown") for key in TAGS]


@pytest.mark.parametrize("extension", [".webm", ".mp4", ".mkv"])
def test_each_frame_keeps_its_time(extension):
    times = times_in(pattern(UNEVEN, "a.webm", 2.4))
    assert (len(times), len(set(np.diff(times).round(3))) > 3) == (60, True)
    run_both("negate", "a.webm", f"b{extension}")
    np.testing.assert_allclose(times_in(f"b{extension}"), times, atol=1e-4)
    np.testing.assert_allclose([time for _, time in cloom.VideoReader("a.webm")], times, atol=1e-6)


def test_a_format_with_no_times_gets_the_average_rate():
    times = times_in(pattern(UNEVEN, "a.webm", 2.4))
    run_both("negate", "a.webm", "b.y4m")
    info = cloom.file_info("b.y4m")
    assert (info.frames, info.rate) == (60, pytest.approx(59 / (times[-1] - times[0])))


@pytest.mark.parametrize(("rate", "shown"), [(50, np.arange(10).repeat(2)), (5, [2, 7])])
def test_a_constant_rate_drops_or_repeats_frames(rate, shown):
    encode([np.full((4, 4), i, np.uint8) for i in range(10)], "gray", "-c:v ffv1", "a.mkv")
    run_both("add(0)", "a.mkv", "b.mkv", rate=rate)
    assert decode("b.mkv", "gray", (16,))[:, 0].tolist() == list(shown)
    np.testing.assert_allclose(times_in("b.mkv"), np.arange(len(shown)) / rate)


def start_of_the_beep(name):
    """In seconds after the first frame."""
    samples = np.frombuffer(
        ffmpeg("-i", f"file:{name}", *["-ac", "1", "-ar", "8000", "-f", "s16le", "-"]), np.int16
    )
    return times_in(name, "a")[0] + np.argmax(np.abs(samples) > 8000) / 8000 - times_in(name)[0]


def with_sound(words, name, picture_starts=0):
    sound = "-f lavfi -i aevalsrc=0.5*sin(3000*t)*gte(t\\,0.8):d=1.2:s=48000"
    frames = f"-itsoffset {picture_starts} -f lavfi -i testsrc=size=64x48:d={1.2 - picture_starts}"
    ffmpeg(f"{sound} {frames} -vsync passthrough {words} {name}")
    return name


@pytest.mark.parametrize("extension", [".ts", ".mp4", ".mkv", ".webm", ".mov"])
def test_a_picture_that_starts_after_its_sound(extension):
    with_sound("-c:v h264 -pix_fmt yuv420p -c:a aac", "a.ts", picture_starts=0.6)
    assert start_of_the_beep("a.ts") == pytest.approx(0.2, abs=0.01)
    run_both("negate", "a.ts", f"b{extension}")
    assert times_in(f"b{extension}")[0] - times_in(f"b{extension}", "a")[0] == pytest.approx(0.6, abs=0.04)
    assert start_of_the_beep(f"b{extension}") == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("extension", "codecs"), [(".mp4", ["aac"]), (".webm", ["opus", "vorbis"]), (".mkv", ["pcm_s16le"])]
)
def test_sound_is_copied_or_encoded_anew(extension, codecs):
    with_sound("-c:a pcm_s16le", "a.mov")
    run_both("negate", "a.mov", f"b{extension}")
    assert stream_in(f"b{extension}", "a")["codec_name"] in codecs
    assert start_of_the_beep(f"b{extension}") == pytest.approx(0.8, abs=0.01)
    run_both("negate", "a.mov", f"c{extension}", audio=False)
    assert stream_in(f"c{extension}", "a") is None


def test_ten_bits_of_hlg():
    pattern(f"-pix_fmt yuv420p10le {HLG}", "a.mp4")
    assert run_both("negate", "a.mp4", "deep.mp4", native=True) == ""
    (notice,) = run_both("negate", "a.mp4", "shallow.mp4").splitlines()
    assert "reduces 10 bits to 8 bits; --native" in notice
    assert [stream_in(name)["pix_fmt"] for name in ("deep.mp4", "shallow.mp4")] == ["yuv420p10le", "yuv420p"]
    assert tags_in("deep.mp4")[2:] == tags_in("shallow.mp4")[2:] == ["bt2020", "arib-std-b67"]
    assert tags_in("deep.mp4")[0] == tags_in("shallow.mp4")[0] == "bt2020nc"
    (info,) = report("info", "a.mp4", "--native")
    assert (info["type"], info["frames"], info["rate"], info["color"]["transfer"]) == (
        "u16",
        10,
        25,
        "arib-std-b67",
    )


def test_tags_that_only_the_container_holds():
    color = cloom.file_info(pattern(f"-c:v prores_ks {HLG}", "a.mov")).color
    assert (color.matrix, color.primaries, color.transfer) == ("bt2020nc", "bt2020", "arib-std-b67")


@pytest.mark.parametrize("extension", [".mp4", ".mkv", ".webm", ".ts"])
def test_no_tag_is_guessed(extension):
    pattern("-pix_fmt yuv420p", "a.mp4", 0.08, "1280x720")
    assert tags_in("a.mp4") == ["unknown"] * 4
    run_both("negate", "a.mp4", f"b{extension}")
    # VP9 cannot leave its range unsaid, and ffprobe assumes one in a transport stream.
    assert tags_in(f"b{extension}") == [
        "unknown",
        "tv" if extension in (".webm", ".ts") else "unknown",
        "unknown",
        "unknown",
    ]


@pytest.mark.parametrize(
    ("codec", "target"),
    [("png", "b.mov"), ("prores_ks -profile:v 4444", "b.mov"), ("png", "b.mkv"), ("png", "b.webm")],
)
def test_alpha_is_kept_or_the_cure_is_named(codec, target):
    frames = [picture(SIZE, 4, seed=seed) for seed in range(2)]
    encode(frames, "rgba", f"-c:v {codec}", "a.mov")
    run_both("flip(1)", "a.mov", target, native=True)
    written = decode(target, "rgba", (48, 64, 4), before="-c:v libvpx-vp9" * (target == "b.webm"))
    error = np.abs(written.astype(int) - np.stack(frames)[:, :, ::-1])[..., 3]
    assert error.mean() <= (4 if target == "b.webm" else 0 if codec == "png" else 1)
    message = command("run", "negate", "a.mov", "-o", "b.mp4", "--native", status=2).stderr
    assert "cannot hold" in message
    assert "write .mov or .mkv, or end with cvt_color(rgba2rgb)" in message
    assert not Path("b.mp4").exists()
    assert "drops alpha" in run_both("negate", "a.mov", "b.mp4")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rotate(clockwise)", (480, 720, "27:32")),
        ("resize(640, 360) | negate", (640, 360, "1:1")),
        ("crop(0, 0, 100, 100)", (100, 100, "32:27")),
    ],
)
def test_pixel_aspect_follows_the_pipeline(text, expected):
    pattern("-vf setsar=32/27 -pix_fmt yuv420p", "a.mp4", 0.08, "720x480")
    run_both(text, "a.mp4", "b.mp4")
    stream = stream_in("b.mp4")
    assert (stream["width"], stream["height"], stream["sample_aspect_ratio"]) == expected


def test_a_phones_video_comes_upright():
    pattern("-pix_fmt yuv420p", "flat.mp4")
    data = Path("flat.mp4").read_bytes()
    identity, quarter = (
        np.array([a, b, 0, -b, a, 0, 0, 0, 1 << 30], ">i4").tobytes() for a, b in [(1 << 16, 0), (0, 1 << 16)]
    )
    Path("a.mp4").write_bytes(quarter.join(data.rsplit(identity, 1)))
    upright, flat = (np.asarray(next(cloom.VideoReader(name)).image) for name in ("a.mp4", "flat.mp4"))
    assert_same(upright, np.rot90(flat, -1))
    assert np.abs(decode("a.mp4", "rgb24", (64, 48, 3))[0].astype(int) - upright).mean() < 4


@pytest.mark.parametrize("target", ["b.mkv", "b.y4m", "b.mp4"])
def test_fields_stay_apart(target):
    # The top field is red, and the bottom one blue.
    y, u, v = (
        np.tile(np.uint8(pair)[:, None], (rows // 2, rows * 4 // 3))
        for pair, rows in [((81, 41), 48), ((90, 240), 24), ((240, 110), 24)]
    )
    frame = np.concatenate([y, u, v], axis=None)
    encode([frame] * 2, "yuv420p", "-vf setfield=tff -c:v ffv1 -field_order tt", "a.mkv", SIZE)
    image = np.asarray(next(cloom.VideoReader("a.mkv")).image).astype(int)
    assert np.abs(image - np.tile([[[255, 0, 0]], [[0, 0, 255]]], (24, 64, 1))).max() <= 2
    run_both("add(0)", "a.mkv", target)
    assert [(each["interlaced_frame"], each["top_field_first"]) for each in frames_in(target)] == [(1, 1)] * 2
    assert np.abs(decode(target, "yuv420p", frame.shape).astype(int) - frame).max() <= 3


@pytest.mark.parametrize(
    ("stored", "layout", "type"), [("bgr0", "rgb24", "u8"), ("gbrp16le", "rgb48le", "u16")]
)
def test_a_lossless_codec_is_lossless(stored, layout, type):
    frames = np.stack([noise((37, 23), 3, type, seed) for seed in range(3)])
    encode(frames, layout, f"-c:v ffv1 -pix_fmt {stored}", "a.mkv")
    run_both("negate", "a.mkv", "b.mkv", native=True)
    assert stream_in("b.mkv")["codec_name"] == "ffv1"
    assert_same(decode("b.mkv", layout, (23, 37, 3), frames.dtype), ~frames)


@pytest.mark.parametrize("target", ["b.mkv", "b.mp4"])
def test_a_full_range_is_not_clipped(target):
    frame = np.repeat(np.uint8([0, 255, 128]), 64 * 24)
    encode([frame], "yuv420p", "-c:v ffv1 -color_range pc", "a.mkv", SIZE)
    run_both("negate", "a.mkv", target)
    assert stream_in(target)["color_range"] == "pc"
    written = decode(target, stream_in(target)["pix_fmt"], frame.shape)[0]
    assert np.abs(written - np.repeat([255, 0, 128], 64 * 24)).max() <= (2 if target == "b.mp4" else 0)


@pytest.mark.parametrize(
    ("target", "codec"),
    [
        ("b.ts", None),
        ("b.avi", None),
        ("b.mkv", "mjpeg"),
        ("b.webm", "vp8"),
        ("b.mov", "prores"),
        ("b.avi", "ffv1"),
    ],
)
@pytest.mark.parametrize("text", ["in", "add(0)"])
def test_colours_hold_where_a_tag_has_no_place(text, target, codec):
    colour = np.full(SHAPE, (40, 200, 60), np.uint8)
    encode(
        [colour] * 25,
        "rgb24",
        "-vf scale=out_color_matrix=bt709:out_range=pc -pix_fmt yuvj420p -colorspace bt709",
        "a.mp4",
    )
    command("run", text, "a.mp4", "-o", target, *[f"--codec={codec}"] * bool(codec))
    assert np.abs(decode(target, "rgb24", SHAPE).astype(int) - colour).max() <= 4


@pytest.mark.parametrize("extension", [".mp4", ".webm", ".avi"])
def test_quality(extension):
    encode([picture((128, 96), 3, seed=seed) for seed in range(5)], "rgb24", "-c:v ffv1", "a.mkv")
    for quality in (10, 95):
        run_both("negate", "a.mkv", f"{quality}{extension}", quality=quality)
    sizes = [
        sum(int(each["size"]) for each in probe(f"{quality}{extension}", "-show_packets")["packets"])
        for quality in (10, 95)
    ]
    assert sizes[0] < sizes[1] / 2


def test_tags_such_as_a_place_are_kept_only_on_request():
    pattern("-metadata location=+48.85+002.35/", "a.mp4")
    for flags in ([], ["--keep-metadata"]):
        command("run", "negate", "a.mp4", "-o", "b.mp4", *flags)
        assert ("location" in probe("b.mp4", "-show_format")["format"]["tags"]) == bool(flags)


def test_an_animated_gif_is_a_video():
    needs(".gif")
    frames = [noise((8, 6), 3, seed=seed) for seed in range(3)]
    first, *rest = (Image.fromarray(frame).quantize() for frame in frames)
    first.save("a.gif", save_all=True, append_images=rest, duration=[100, 300, 100])
    assert [time for _, time in cloom.VideoReader("a.gif")] == pytest.approx([0, 0.1, 0.4])
    assert command("run", "negate", "a.gif", "-o", "frames/").stderr == ""
    assert_same(cloom.load("frames/000002.png"), 255 - frames[2])
    first.save("a.gif", save_all=True, append_images=rest, transparency=0, disposal=2, optimize=False)
    alpha = np.asarray(next(cloom.VideoReader("a.gif", native=True)).image)[..., 3]
    assert_same(alpha, np.uint8(np.asarray(first) != 0) * 255)


@pytest.mark.parametrize(
    ("text", "name"), [("negate", "-out $(a):b.MP4"), ("gray | resize(33, 17)", "out.mkv")]
)
def test_any_name_and_an_odd_size(text, name):
    sources = "-f lavfi -i color=0x20c040:64x48:30000/1001:d=0.4 -f lavfi -i sine=d=0.4"
    ffmpeg(f"{sources} -vf scale=out_color_matrix=bt709 -colorspace bt709", "file:in: 1.mp4")
    command("run", text, "in: 1.mp4", "-o", f"./{name}")
    for kind in "va":
        before, after = stream_in("in: 1.mp4", kind), stream_in(name, kind)
        assert all(before.get(key) == after.get(key) for key in ("codec_name", "r_frame_rate", "color_space"))
    command("run", "in", f"./{name}", "-o", "frames/")
    expected = [0xDF, 0x3F, 0xBF] if text == "negate" else 130
    assert np.abs(np.asarray(cloom.load("frames/000003.png")).astype(int) - expected).max() <= 4


@pytest.mark.parametrize("size", [(64, 48), (63, 47)], ids=str)
def test_a_thin_line_keeps_its_colour_on_any_row(size):
    frame = np.zeros((*size[::-1], 3), np.uint8)
    frame[10] = frame[21] = 255, 0, 0
    with cloom.VideoWriter("a.avi", quality=100) as writer:
        writer.write(frame)
    assert stream_in("a.avi")["pix_fmt"] == "yuv420p"
    planes = decode("a.avi", "yuv420p", (size[0] * size[1] + 2 * 32 * 24,))[0]
    reds = planes[-32 * 24 :].reshape(24, 32)
    # Red is 240 in this plane, and black is 128.
    np.testing.assert_allclose(reds[[5, 10]], 184, atol=4)


KINDS = [
    *(
        (name, "h264", layout)
        for name, layout in [("a.mp4", "yuv420p"), ("a.ts", "yuv422p10le"), ("a.mkv", "yuv444p")]
    ),
    *(
        ("a.mkv", "ffv1", layout)
        for layout in [
            "yuv410p",
            "yuv411p",
            "yuv440p",
            "yuv444p12le",
            "yuv420p16le",
            "yuva420p",
            "gbrp10le",
            "gray",
            "gray16le",
            "ya8",
        ]
    ),
    *(
        ("a.mov", codec, layout)
        for codec, layout in [
            ("prores_ks", "yuv422p10le"),
            ("png", "rgba64be"),
            ("png", "pal8"),
            ("rawvideo", "uyvy422"),
        ]
    ),
    ("a.webm", "vp9", "yuv420p10le"),
    ("a.mp4", "hevc", "yuv420p10le"),
    ("a.ts", "mpeg2video", "yuv420p"),
    ("a.nut", "rawvideo", "nv12"),
    ("a.avi", "mjpeg", "yuvj422p"),
    ("a.avi", "rawvideo", "bgr24"),
]


@cover(
    source_and_codec_and_layout=KINDS,
    timing=["", UNEVEN],
    tags=["", "-colorspace bt709 -color_primaries bt709 -color_trc bt709", HLG],
    sound=[None, "mp2", "pcm_s16le"],
    target=["b.mp4", "b.mkv", "b.mov", "b.webm", "b.ts", "b.avi"],
    schedule=[None],
)
def test_every_kind(source, codec, layout, timing, tags, sound, target):
    timing = "" if source == "a.avi" or codec == "mpeg2video" else timing
    # The ffmpeg program may overlook the tags of its own ProRes, which only the container holds.
    tags = tags if layout.startswith("yuv4") and codec != "prores_ks" else ""
    sound = sound and {".webm": "libopus", ".mp4": "aac", ".ts": "mp2"}.get(Path(source).suffix, sound)
    # Wide patches of colour, in whose middles it does not matter how chroma is interpolated.
    frames = [
        (noise((2, 2), 3, seed=seed) // 2 + 64).repeat(24, axis=0).repeat(32, axis=1) for seed in range(6)
    ]
    sounding = f"-f lavfi -i sine=d=0.24:r=48000 -c:a {sound}" if sound else ""
    encode(frames, "rgb24", f"{sounding} -c:v {codec} -pix_fmt {layout} {timing} {tags}", source)

    def middles(video):
        return np.asarray(video).reshape(6, 2, 24, 2, 32, -1)[:, :, 8:16, :, 8:24, :3].mean(axis=(2, 4))

    def by_ffmpeg(name):
        return (
            middles(
                decode(
                    name,
                    "rgb48le",
                    SHAPE,
                    np.uint16,
                    after="-sws_flags neighbor+accurate_rnd+full_chroma_int",
                )
            )
            / 257
        )

    ours = list(cloom.VideoReader(source, native=True))
    pixels = np.stack([np.asarray(image) for image, _ in ours])
    assert pixels.dtype == (np.uint16 if layout.endswith(("le", "be")) else np.uint8)
    assert np.abs(middles(pixels) * (255 / np.iinfo(pixels.dtype).max) - by_ffmpeg(source)).max() <= 2
    times = times_in(source) - times_in(source)[0]
    np.testing.assert_allclose([time - ours[0].time for _, time in ours], times, atol=1e-4)

    command("run", "negate", source, "-o", target, "--quality", 95)
    assert np.abs(255 - by_ffmpeg(target) - by_ffmpeg(source)).max() <= 6
    # AVI counts frames in the order of decoding, and has no place for tags.
    if target != "b.avi":
        np.testing.assert_allclose(times_in(target) - times_in(target)[0], times, atol=1.1e-3)
        assert tags_in(target)[2:] == tags_in(source)[2:]
    assert len(times_in(target)) == 6
    assert (stream_in(target, "a") is None) == (sound is None)
