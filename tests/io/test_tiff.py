"""TIFF as cameras, scanners and editors write it. tifffile is the independent reader."""

import io
from pathlib import Path

import numpy as np
import pytest
from media import loaded, needs, refusal_of
from PIL import Image
from reference import assert_same
from samples import cover, noise, picture
from tiff_writer import COMPRESSIONS, write_tiff

import cloom

tifffile = pytest.importorskip("tifffile")
pytest.importorskip("imagecodecs")

COLOURS = {"white": 1, "black": 1, "palette": 1, "rgb": 3, "cmyk": 4}


@pytest.fixture(autouse=True)
def libtiff():
    needs(".tif")


def test_associated_alpha_is_divided_out():
    stored = np.uint8([[[128, 128, 128, 128], [9, 9, 9, 0], [10, 20, 30, 255]]])
    tifffile.imwrite("a.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    assert loaded("a.tif").tolist() == [[[255, 255, 255, 128], [0, 0, 0, 0], [10, 20, 30, 255]]]
    assert_same(loaded("a.tif", as_stored=True), stored)
    cloom.save(cloom.load("a.tif"), "b.tif")
    assert np.asarray(Image.open("b.tif"))[0, 0].tolist() == [255, 255, 255, 128]


def test_alpha_survives_inks_and_a_palette():
    write_tiff("a.tif", np.uint8([[[0, 255, 0, 0, 77]]]), 8, "cmyk", "straight")
    assert loaded("a.tif").tolist() == [[[255, 0, 255, 77]]]
    palette = np.arange(256)[:, None] * [257, 0, 257]
    write_tiff("a.tif", np.uint8([[[200, 77]]]), 8, "palette", "straight", palette=palette)
    assert loaded("a.tif").tolist() == [[[200, 0, 200, 77]]]


def test_twelve_bits_are_scaled_to_white():
    write_tiff("a.tif", np.array([[[0], [2048], [4095]]]), 12, "black")
    assert_same(loaded("a.tif"), np.uint16([[0, 32776, 65535]]))
    assert_same(loaded("a.tif", as_stored=True), np.uint16([[0, 2048, 4095]]))


def test_small_uncompressed_tiles():
    image = noise((20, 20))
    tifffile.imwrite("a.tif", image, tile=(16, 16))
    assert_same(loaded("a.tif"), image)


@pytest.mark.parametrize("place", ["next", "below"])
def test_a_reduced_copy_is_passed_over(place):
    image = noise((40, 30), 3)
    with tifffile.TiffWriter("a.tif") as file:
        file.write(image[::5, ::5], subfiletype=1, subifds=int(place == "below"))
        file.write(image, subfiletype=0)
    assert_same(loaded("a.tif"), image)


def test_log_luv_gives_linear_rgb():
    # sRGB's white and red at 8 times their luminance, as Y, u' and v'.
    colours = np.array([[8, 0.1978, 0.4683], [8 * 0.2126, 0.4507, 0.5229]])
    luminance = np.int64(256 * (np.log2(colours[:, 0]) + 64))
    planes = [luminance >> 8, luminance & 255, *np.int64(410 * colours[:, 1:]).T]
    runs = np.array([[2, *plane] for plane in planes]).reshape(1, 4, 3)
    write_tiff(
        "a.tif", runs, 8, "rgb", more_tags={256: [2], 258: [16] * 3, 259: [34676], 262: [32845], 339: [2] * 3}
    )
    np.testing.assert_allclose(loaded("a.tif")[0], [[8, 8, 8], [8, 0, 0]], atol=0.2)


@pytest.mark.parametrize("photometric", ["RGB", "YCbCr", "L"])
def test_damage_within_jpeg_is_an_error(photometric):
    file = io.BytesIO()
    Image.fromarray(noise((64, 64), 3)).convert(photometric).save(file, "TIFF", compression="jpeg")
    data = bytearray(file.getvalue())
    Path("a.tif").write_bytes(data)
    expected = np.asarray(Image.open("a.tif").convert("L" if photometric == "L" else "RGB"))
    assert np.abs(loaded("a.tif").astype(int) - expected).max() <= 2
    data[600:602] = b"\xff\xd9"
    Path("a.tif").write_bytes(data)
    assert "damaged" in refusal_of("a.tif")


def meaning_of(samples, bits, photometric, alpha, palette):
    """The straight colours that samples stand for, from 0 to 1."""
    levels = samples / (2**bits - 1)
    has_alpha = alpha in ("associated", "straight")
    opacity = levels[..., -1:] if has_alpha else None
    colours = levels[..., : COLOURS[photometric]]
    if photometric == "palette":
        colours = palette[samples[..., 0]] / 65535
    if alpha == "associated":
        colours = np.minimum(colours / opacity, 1)
    if photometric == "white":
        colours = 1 - colours
    if photometric == "cmyk":
        colours = (1 - colours[..., :3]) * (1 - colours[..., 3:])
    if has_alpha:
        return np.dstack([np.broadcast_to(colours, (*samples.shape[:2], 3)), opacity])
    return colours[..., 0] if colours.shape[2] == 1 else colours


@pytest.mark.parametrize("photometric", COLOURS)
@pytest.mark.parametrize("alpha", [None, "straight", "associated"])
@cover(
    bits=range(1, 33),
    planar=[False, True],
    tile=[0, 16],
    compression=list(COMPRESSIONS),
    order=["little", "big"],
    schedule=[None],
)
def test_every_kind(bits, photometric, alpha, planar, tile, compression, order):
    bits = (bits - 1) % 16 + 1 if photometric == "palette" else bits
    rng, white = np.random.default_rng(bits), 2**bits - 1
    samples = rng.integers(0, white, (19, 21, COLOURS[photometric] + bool(alpha)), endpoint=True)
    if alpha == "associated":
        samples[..., -1] = samples[..., -1] // 2 + (white + 1) // 2
        samples[..., :-1] = np.minimum(samples[..., :-1], samples[..., -1:])
    palette = rng.integers(0, 256, (2**bits, 3)) * 257 if photometric == "palette" else None
    write_tiff("a.tif", samples, bits, photometric, alpha, planar, tile, compression, order, palette)
    # tifffile does not read integers of 24 bits.
    if bits != 24:
        theirs = tifffile.imread("a.tif")
        theirs = np.moveaxis(theirs, 0, 2) if planar and samples.shape[2] > 1 else theirs
        assert np.array_equal(theirs.reshape(samples.shape), samples)

    ours = np.asarray(cloom.load("a.tif"))
    assert ours.dtype == np.min_scalar_type(white)
    top = np.iinfo(ours.dtype).max
    expected = meaning_of(samples, bits, photometric, alpha, palette) * top
    assert ours.shape == expected.shape
    # Inks are multiplied at the file's own depth, and alpha is at least a half.
    step = top / white if photometric == "cmyk" else 0.5
    assert np.abs(ours - expected).max() <= (4 * step + 0.5 if alpha == "associated" else step + 0.501)
    if photometric == "rgb" or (photometric == "black" and not alpha):
        assert np.array_equal(np.atleast_3d(cloom.load("a.tif", as_stored=True)), samples)


@cover(
    type=["u8", "i8", "u16", "i16", "i32", "f16", "f32", "f64"],
    compression=["lzw", "zlib", "zstd", "lzma"],
    planarconfig=["contig", "separate"],
    tile=[None, (16, 32)],
    byteorder=["<", ">"],
    bigtiff=[False, True],
    schedule=[None],
)
def test_what_tifffile_writes(type, compression, planarconfig, tile, byteorder, bigtiff):
    image = noise((37, 23), 3, type)
    # libtiff 4.5 swaps the bytes of floats twice behind their predictor.
    predictor = image.dtype.kind != "f" or byteorder == "<"
    layout = {"planarconfig": planarconfig, "tile": tile, "byteorder": byteorder, "bigtiff": bigtiff}
    stored = np.moveaxis(image, 2, 0) if planarconfig == "separate" else image
    tifffile.imwrite(
        "a.tif", stored, photometric="rgb", compression=compression, predictor=predictor, **layout
    )
    assert_same(cloom.load("a.tif"), image)


@pytest.mark.parametrize("compression", ["group3", "group4"])
def test_a_fax(compression):
    page = picture((131, 70)) > 128
    Image.fromarray(page).save("a.tif", compression=compression)
    assert_same(cloom.load("a.tif"), np.uint8(page) * 255)


@pytest.mark.parametrize(
    ("samples", "options", "cause"),
    [
        (np.zeros((4, 4), np.complex64), {}, "complex numbers"),
        (np.zeros((4, 4), np.uint64), {}, "unsigned integers of 64 bits"),
        (np.zeros((4, 4, 7), np.uint8), {"photometric": "minisblack", "planarconfig": "contig"}, "7 bands"),
        (np.zeros((16, 16), np.uint8), {"compression": "jpeg2000"}, "compression 34712"),
        (np.zeros((4, 4), np.uint16), {"photometric": "cfa"}, "raw samples"),
    ],
)
def test_a_sound_file_is_refused_by_its_true_cause(samples, options, cause):
    tifffile.imwrite("a.tif", samples, **options)
    message = refusal_of("a.tif")
    assert cause in message
    assert "damaged" not in message
