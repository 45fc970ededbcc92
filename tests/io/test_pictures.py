"""Pictures as they come from the field, and the formats that other programs' libraries read."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from media import loaded, needs, refusal_of
from PIL import Image
from programs import command
from reference import assert_same
from samples import noise, picture

import cloom


@pytest.fixture
def imagecodecs():
    return pytest.importorskip("imagecodecs")


def test_a_pgm_of_twelve_bits():
    Path("a.pgm").write_bytes(b"P5 3 1 4095\n" + struct.pack(">3H", 0, 2048, 4095))
    assert_same(loaded("a.pgm"), np.uint16([[0, 32776, 65535]]))
    assert_same(loaded("a.pgm", as_stored=True), np.uint16([[0, 2048, 4095]]))


@pytest.mark.parametrize(
    "widths", [(5, 6, 5), (5, 5, 5), (4, 4, 4), (2, 3, 1), (8, 8, 8), (10, 10, 10)], ids=str
)
def test_bit_fields_of_a_bmp_reach_white(widths):
    red, green, blue = widths
    masks = [(2**red - 1) << (green + blue), (2**green - 1) << blue, 2**blue - 1]
    depth = 16 if sum(widths) <= 16 else 32
    pixels = struct.pack("<4H" if depth == 16 else "<4I", sum(masks), masks[1], 0, masks[2])
    header = struct.pack("<IiiHHIIiiII3I", 40, 4, 1, 1, depth, 3, len(pixels), 0, 0, 0, 0, *masks)
    Path("a.bmp").write_bytes(b"BM" + struct.pack("<3I", 66 + len(pixels), 0, 66) + header + pixels)
    assert loaded("a.bmp").tolist() == [[[255, 255, 255], [0, 255, 0], [0, 0, 0], [0, 0, 255]]]
    assert loaded("a.bmp", as_stored=True)[0, 0].tolist() == [2**width - 1 for width in widths]


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixel(progressive):
    file = io.BytesIO()
    Image.fromarray(noise((37, 23), 3)).save(file, "JPEG", progressive=progressive)
    whole = file.getvalue()
    Path("a.jpg").write_bytes(whole[:-2])
    assert_same(loaded("a.jpg"), np.asarray(Image.open(file)))
    for length in (len(whole) - 12, whole.rindex(b"\xff\xda")):
        Path("a.jpg").write_bytes(whole[:length])
        assert "cut short" in refusal_of("a.jpg")


def test_a_gif_keeps_its_colours_and_its_transparency():
    needs(".gif")
    palette = noise((200, 1), 3)[0]
    indices = np.arange(400, dtype=np.uint16).reshape(20, 20) % 200
    stored = Image.fromarray(np.uint8(indices))
    stored.putpalette(palette.tobytes())
    stored.save("a.gif", transparency=7, optimize=False)
    expected = np.dstack([palette[indices], np.uint8(indices != 7) * 255])
    assert_same(loaded("a.gif"), expected)
    command("run", "in", "a.gif", "-o", "b.gif")
    written = np.asarray(Image.open("b.gif").convert("RGBA"))
    assert_same(written[..., 3], expected[..., 3])
    assert_same(written[indices != 7], expected[indices != 7])


def test_a_gif_of_many_colours_is_close_and_half_transparency_is_refused():
    needs(".gif")
    image = picture((131, 70), 3)
    cloom.save(image, "a.gif")
    pillows = np.asarray(Image.fromarray(image).quantize(dither=Image.Dither.NONE).convert("RGB"))
    ours, theirs = (np.abs(each.astype(int) - image).mean() for each in (loaded("a.gif"), pillows))
    assert ours <= 1.1 * theirs
    with pytest.raises(cloom.Error, match="partly transparent"):
        cloom.save(np.full((2, 2, 4), 100, np.uint8), "a.gif")


@pytest.mark.parametrize(
    ("extension", "codec", "type", "channels"),
    [
        *((".avif", "avif", "u8", channels) for channels in (1, 3, 4)),
        *((".jxl", "jpegxl", *kind) for kind in [("u8", 1), ("u8", 3), ("u16", 4), ("f32", 3)]),
    ],
)
def test_another_programs_lossless_file_and_ours_agree(imagecodecs, extension, codec, type, channels):
    needs(extension)
    image = picture((37, 23), channels, type)
    lossless = {"level": 100} if codec == "avif" else {"lossless": True}
    Path(f"a{extension}").write_bytes(getattr(imagecodecs, f"{codec}_encode")(image, **lossless))
    assert_same(loaded(f"a{extension}"), image)
    cloom.save(image, f"b{extension}")
    assert_same(getattr(imagecodecs, f"{codec}_decode")(Path(f"b{extension}").read_bytes()), image)


def test_a_deep_avif_is_scaled_to_white(imagecodecs):
    needs(".avif")
    stored = noise((16, 16), 3, "u16") >> 6
    Path("a.avif").write_bytes(imagecodecs.avif_encode(stored, level=100, bitspersample=10))
    assert_same(loaded("a.avif", as_stored=True), stored)
    assert_same(loaded("a.avif"), np.uint16(np.rint(stored * (65535 / 1023))))


@pytest.mark.parametrize(("type", "channels"), [("u8", 3), ("u8", 4), ("u16", 3)])
def test_a_heic_comes_back_close(type, channels):
    needs(".heic")
    image = picture((9, 6), channels, type).repeat(16, axis=0).repeat(16, axis=1)[:-1, :-3]
    cloom.save(image, "a.heic")
    result = loaded("a.heic")
    assert (result.dtype, result.shape) == (image.dtype, image.shape)
    assert np.abs(result.astype(int) - image).mean() < np.iinfo(image.dtype).max / 100


def write_exr(path, planes):
    """Uncompressed floats, from the specification."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(planes)
    height, width = planes[names[0]].shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(name.encode() + struct.pack("<x4i", 2, 0, 1, 1) for name in names)
    header = b"".join(
        [
            b"\x76\x2f\x31\x01\2\0\0\0",
            attribute("channels", "chlist", channels + b"\0"),
            attribute("compression", "compression", b"\0"),
            attribute("dataWindow", "box2i", window),
            attribute("displayWindow", "box2i", window),
            attribute("lineOrder", "lineOrder", b"\0"),
            b"\0",
        ]
    )
    rows = [np.float32([planes[name][y] for name in names]).tobytes() for y in range(height)]
    offsets = len(header) + 8 * height + np.arange(height, dtype=np.int64) * (8 + len(rows[0]))
    blocks = b"".join(struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows))
    Path(path).write_bytes(header + offsets.tobytes() + blocks)


def test_an_exr_is_premultiplied_in_the_file_alone():
    needs(".exr")
    stored = np.float32([[[0.25, 4, -1, 0.5], [1, 2, 3, 1]]] * 3)
    write_exr("a.exr", dict(zip("RGBA", np.moveaxis(stored, 2, 0), strict=True)))
    straight = np.float32([[[0.5, 8, -2, 0.5], [1, 2, 3, 1]]] * 3)
    assert_same(loaded("a.exr"), straight)
    for dtype in (np.float32, np.float16):
        cloom.save(straight.astype(dtype), "b.exr")
        assert_same(loaded("b.exr", as_stored=True), stored.astype(dtype))
    write_exr("depth.exr", {"Z": stored[..., 1]})
    assert_same(loaded("depth.exr"), stored[..., 1])


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"\0\0\0\x0cjP  \r\n\x87\n", "JPEG 2000"),
        (b"8BPS\0\1", "Photoshop"),
        (b"%PDF-1.7", "PDF"),
        (b"<!doctype html>", "it is not a PNG"),
    ],
)
def test_another_format_is_named(start, cause):
    Path("a.png").write_bytes(start + bytes(99))
    assert cause in refusal_of("a.png")


def test_a_jpeg_of_twelve_bits_is_not_called_damaged(imagecodecs):
    Path("a.jpg").write_bytes(imagecodecs.jpeg8_encode(noise((16, 16), 1, "u16") >> 4, bitspersample=12))
    assert "does not read this kind of JPEG" in refusal_of("a.jpg")
