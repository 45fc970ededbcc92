import os
import struct
import zlib

import cv2
import numpy as np
import pytest
from media import needs
from PIL import Image, ImageCms, ImageOps
from programs import BUILD, command, execute
from reference import assert_same
from samples import DTYPES, data_file, noise, picture

import cloom


def read_with_opencv(path):
    pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]


@pytest.mark.parametrize("type", ["u8", "u16"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_png_keeps_every_bit(tmp_path, type, channels):
    image = noise((37, 23), channels, type)
    cloom.save(image, tmp_path / "a b.PNG")
    assert_same(read_with_opencv(tmp_path / "a b.PNG"), image)
    assert_same(cloom.load(tmp_path / "a b.PNG"), image)


@pytest.mark.parametrize("channels", [1, 3])
def test_jpeg_equals_opencvs(tmp_path, channels):
    image = noise((37, 23), channels)
    cloom.save(image, tmp_path / "ours.jpg")
    cv2.imwrite(str(tmp_path / "theirs.jpg"), image if channels == 1 else image[..., ::-1])
    assert_same(cloom.load(tmp_path / "ours.jpg"), read_with_opencv(tmp_path / "theirs.jpg"))


@pytest.mark.parametrize("type", DTYPES)
@pytest.mark.parametrize(
    "shape", [(1,), (5,), (1, 5), (3, 5, 1), (3, 5, 2), (1, 3, 5, 1), (2, 3, 5, 4)], ids=str
)
def test_npy_as_numpy_saves_it(tmp_path, type, shape):
    array = np.arange(np.prod(shape)).reshape(shape).astype(DTYPES[type])
    for saved in (array, np.asfortranarray(array), array.astype(array.dtype.newbyteorder(">"))):
        np.save(tmp_path / "in.npy", saved)
        cloom.save(cloom.load(tmp_path / "in.npy"), tmp_path / "out.npy")
        assert_same(np.load(tmp_path / "out.npy"), array)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(3, complex), "dtype '<c16'"),
        (np.zeros((5, 0)), "at least one pixel"),
        (np.zeros((1,) * 9), "at most 8 axes"),
        (np.zeros((2, 0, 5)), "1 to 2^48 elements"),
    ],
)
def test_an_array_that_is_no_image(tmp_path, array, message):
    np.save(tmp_path / "in.npy", array)
    with pytest.raises(cloom.Error) as caught:
        cloom.load(tmp_path / "in.npy")
    assert message in str(caught.value)
    assert "in.npy" in str(caught.value)


@pytest.mark.parametrize(
    ("image", "name", "message"),
    [
        (noise((4, 4), 4), "a.jpg", "cannot hold alpha; write .png"),
        (noise((4, 4), 1, "u16"), "a.jpg", "cannot hold u16"),
        (noise((4, 4), 2), "a.png", "2 channels; write .npy"),
        (noise((4, 4)), "a.xcf", "must end in"),
    ],
)
def test_a_format_refuses_what_it_cannot_hold(tmp_path, image, name, message):
    with pytest.raises(cloom.UsageError, match=message):
        cloom.save(image, tmp_path / name)
    assert not list(tmp_path.iterdir())


WRITABLE = [
    *((".tif", type, channels) for type, channels in zip(DTYPES, [1, 2, 3, 4] * 3, strict=False)),
    *((".bmp", "u8", channels) for channels in (1, 3, 4)),
    (".webp", "u8", 3),
    (".webp", "u8", 4),
    (".pgm", "u8", 1),
    (".pnm", "u16", 1),
    (".ppm", "u16", 3),
    (".pfm", "f32", 3),
]


@pytest.mark.parametrize(("extension", "type", "channels"), WRITABLE)
def test_a_lossless_format_keeps_every_bit(tmp_path, extension, type, channels):
    image, path = noise((37, 23), channels, type), tmp_path / f"a{extension}"
    needs(extension)
    cloom.save(image, path)
    assert_same(cloom.load(path.rename(tmp_path / "misnamed.jpg")), image)
    if type in ("u8", "u16", "f32") and channels != 2 and (extension, channels) != (".tif", 4):
        assert_same(read_with_opencv(tmp_path / "misnamed.jpg"), image)


def reference_for(path):
    # OpenCV does not turn these, multiplies by alpha, or does not scale to white.
    if (
        path.parent.name == "exif-orientation"
        or "unassoc" in path.name
        or "565" in path.name
        or path.name == "exif2c08.png"
    ):
        return np.asarray(ImageOps.exif_transpose(Image.open(path)))
    return read_with_opencv(path)


@pytest.mark.parametrize(
    "folder",
    ["pngsuite", "jpeg", "exif-orientation", "tiff", "webp", "bmp", "photos", "stereo", "flow", "graf"],
)
def test_the_public_pictures(folder):
    paths = [
        path for path in sorted(data_file(folder).glob("*.*")) if path.suffix not in (".txt", ".xml", ".flo")
    ]
    assert paths
    for path in paths:
        if folder == "pngsuite" and path.name.startswith("x"):
            with pytest.raises(cloom.Error, match=path.name):
                cloom.load(path)
            continue
        needs(path.suffix)
        # That file has associated alpha, which OpenCV leaves in its colours.
        pixels, expected = (
            np.asarray(cloom.load(path, as_stored="rgba-5181991f" in path.name)),
            reference_for(path),
        )
        # OpenCV drops the transparent colour of a gray picture.
        if folder == "pngsuite" and pixels.ndim > expected.ndim:
            expected = np.dstack([expected] * 3 + [pixels[..., 3]])
        assert (pixels.dtype, pixels.shape) == (expected.dtype, expected.shape), path.name
        # Pillow rounds bit fields down.
        assert np.array_equal(pixels, expected) or ("565" in path.name and (pixels - expected).max() == 1), (
            path.name
        )


@pytest.mark.parametrize(
    "extension",
    [".png", ".jpg", ".tif", ".webp", ".gif", ".avif", ".heic", ".jxl", ".exr", ".bmp", ".ppm", ".npy"],
)
def test_a_cut_file_is_refused_by_name(tmp_path, extension):
    path = tmp_path / f"cut{extension}"
    needs(extension)
    cloom.save(noise((37, 23), 3, "f32" if extension == ".exr" else "u8"), path)
    assert cloom.load(path).shape == (23, 37, 3)
    whole = path.read_bytes()
    for length in (0, 3, 20, len(whole) // 2, len(whole) - 40):
        path.write_bytes(whole[:length])
        with pytest.raises(cloom.Error, match=path.name):
            cloom.load(path)


@pytest.mark.parametrize("extension", [".png", ".jpg", ".tif", ".webp"])
def test_orientation_is_applied_and_the_profile_is_carried(tmp_path, extension):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    source, target, upright = (tmp_path / f"{name}{extension}" for name in ("in", "out", "upright"))
    exif = Image.Exif()
    exif[0x112] = 6
    stored = Image.fromarray(picture((37, 23), 3))
    stored.save(source, icc_profile=profile, exif=exif, lossless=True)
    stored.save(upright, lossless=True)
    needs(extension)
    photo = cloom.load_photo(source)
    assert photo.icc_profile == profile
    assert_same(photo.image, np.rot90(np.asarray(Image.open(upright)), -1))
    command("run", "in", source, "-o", target)
    assert (Image.open(target).info["icc_profile"], Image.open(target).size) == (profile, (23, 37))
    command("run", "gray", source, "-o", target)
    assert not Image.open(target).info.get("icc_profile")


@pytest.mark.parametrize("extension", [".jpg", ".webp", ".avif", ".heic", ".jxl"])
def test_quality(tmp_path, extension):
    image, sizes = picture((131, 70), 3), []
    for quality in (10, 90):
        needs(extension)
        cloom.save(image, tmp_path / f"a{extension}", quality=quality)
        sizes.append((tmp_path / f"a{extension}").stat().st_size)
    assert sizes[0] < sizes[1] / 2
    with pytest.raises(cloom.UsageError, match="quality must be 1 to 100"):
        cloom.save(image, tmp_path / f"a{extension}", quality=0)


@pytest.mark.parametrize("extension", [".png", ".tif", ".webp"])
def test_the_first_of_several_pictures_is_read(tmp_path, extension):
    first, second = (noise((9, 7), 3, seed=seed) for seed in (0, 1))
    path = tmp_path / f"several{extension}"
    Image.fromarray(first).save(path, save_all=True, append_images=[Image.fromarray(second)], lossless=True)
    needs(extension)
    assert_same(np.asarray(cloom.load(path))[..., :3], first)


def test_a_jpeg_shrinks_as_it_is_decoded(tmp_path):
    cloom.save(picture((403, 200), 3), tmp_path / "a.jpg")
    assert cloom.load(tmp_path / "a.jpg", shrink_to=202).shape == (200, 403, 3)
    assert_same(
        cloom.load(tmp_path / "a.jpg", shrink_to=100),
        cv2.imread(str(tmp_path / "a.jpg"), cv2.IMREAD_REDUCED_COLOR_4)[..., ::-1],
    )


def with_a_huge_header(path):
    cloom.save(noise((16, 16), 3), path)
    data = bytearray(path.read_bytes())
    side = 60000
    if path.suffix == ".png":
        data[16:24] = struct.pack(">II", side, side)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    elif path.suffix == ".jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
    elif path.suffix == ".bmp":
        struct.pack_into("<II", data, 18, side, side)
    elif path.suffix == ".tif":
        for tag in (256, 257):
            struct.pack_into("<H", data, data.rindex(struct.pack("<HHIH", tag, 3, 1, 16)) + 8, side)
    elif path.suffix == ".npy":
        data = data.replace(b"(16, 16, 3), }      ", b"(60000, 60000, 3), }")
    else:
        data = (
            b"YUV4MPEG2 W60000 H60000\nFRAME\n"
            if path.suffix == ".pnm"
            else data.replace(b"16 16", b"60000 60000", 1)
        )
    path.write_bytes(data)
    return path


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer reserves more than the cap")
@pytest.mark.parametrize("extension", [".png", ".jpg", ".bmp", ".tif", ".ppm", ".npy", ".pnm"])
def test_a_huge_header_is_refused_under_a_memory_cap(tmp_path, extension):
    needs(extension)
    path = with_a_huge_header(tmp_path / f"huge{extension}")
    message = execute(
        "prlimit",
        f"--as={10**9}",
        BUILD / "bin/cloom",
        "run",
        "negate",
        path,
        "-o",
        tmp_path / "a.npy",
        status=1,
    ).stderr
    assert path.name in message
    assert ("cut short" if extension == ".npy" else "--max-pixels") in message


def test_the_limit_on_pixels_is_the_callers(tmp_path):
    cloom.save(noise((10, 10)), tmp_path / "a.png")
    assert cloom.load(tmp_path / "a.png", max_pixels=100).shape == (10, 10)
    assert (
        "may have 99 pixels" in command("run", "sum", tmp_path / "a.png", "--max-pixels", 99, status=1).stderr
    )
