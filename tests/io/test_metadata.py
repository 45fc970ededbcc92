"""Orientation, what else a picture says of itself, and `cloom info`."""

import struct
from pathlib import Path

import numpy as np
import pytest
from media import loaded, needs
from PIL import ExifTags, Image, ImageOps, PngImagePlugin
from programs import command, report
from reference import assert_same
from samples import noise, picture

import cloom

ORIENTATION, MAKE = ExifTags.Base.Orientation, ExifTags.Base.Make
STORED = picture((37, 23), 3)


def xmp(statement):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:tiff="http://ns.adobe.com/tiff/1.0/" {statement}</rdf:Description>
</rdf:RDF></x:xmpmeta>"""


def exif_with(orientation):
    exif = Image.Exif()
    exif.update({ORIENTATION: orientation, MAKE: "Camera"})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:01:02 03:04:05"
    return exif


@pytest.mark.parametrize(
    "statement",
    ['tiff:Orientation="6">', "tiff:Orientation = '6'>", "><tiff:Orientation>6</tiff:Orientation>"],
)
@pytest.mark.parametrize("compressed", [False, True])
def test_orientation_in_xmp_alone(statement, compressed):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", xmp(statement), zip=compressed)
    Image.fromarray(STORED).save("a.png", pnginfo=chunks)
    assert_same(loaded("a.png"), np.rot90(STORED, -1))


def segment(marker, content):
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content


def test_orientation_past_64_kib_of_other_segments():
    Image.fromarray(STORED).save("plain.jpg")
    plain = Path("plain.jpg").read_bytes()
    others = segment(0xEC, bytes(60000)) * 3
    Path("a.jpg").write_bytes(plain[:2] + others + segment(0xE1, exif_with(8).tobytes()) + plain[2:])
    assert_same(loaded("a.jpg"), np.rot90(np.asarray(Image.open("plain.jpg"))))


def test_orientation_at_the_end_of_a_long_exif_block():
    directory = struct.pack("<HHHII", 1, ORIENTATION, 3, 1, 3) + bytes(4)
    Image.fromarray(STORED).save(
        "a.png", exif=b"II*\0" + struct.pack("<I", 200008) + bytes(200000) + directory
    )
    assert_same(loaded("a.png"), STORED[::-1, ::-1])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("extension", [".png", ".tif", ".avif"])
def test_each_orientation_is_applied_once(extension, orientation):
    needs(extension)
    finest = {"quality": 100, "subsampling": "4:4:4"} if extension == ".avif" else {}
    Image.fromarray(STORED).save(f"a{extension}", exif=exif_with(orientation), **finest)
    turned = Image.fromarray(STORED)
    turned.getexif()[ORIENTATION] = orientation
    expected, result = np.asarray(ImageOps.exif_transpose(turned)), np.asarray(cloom.load(f"a{extension}"))
    assert result.shape == expected.shape == cloom.file_info(f"a{extension}").shape
    assert np.abs(result.astype(int) - expected).max() <= (3 if extension == ".avif" else 0)


@pytest.fixture
def photo():
    statement = 'tiff:Orientation="6" tiff:Artist="Zoë">'
    Image.fromarray(STORED).save("photo.jpg", exif=exif_with(6), xmp=xmp(statement).encode(), dpi=(300, 150))
    return "photo.jpg"


@pytest.mark.parametrize("extension", [".jpg", ".png", ".tif", ".webp", ".avif"])
def test_metadata_is_dropped_unless_it_is_asked_for(photo, extension):
    needs(extension)
    command("run", "negate", photo, "-o", f"bare{extension}")
    assert all(
        text not in Path(f"bare{extension}").read_bytes() for text in (b"Camera", b"xmpmeta", b"2020:")
    )
    command("run", "negate", photo, "-o", f"kept{extension}", "--keep-metadata")
    cloom.save(
        cloom.negate(cloom.load(photo)), f"python{extension}", metadata=cloom.file_info(photo).metadata
    )
    assert Path(f"python{extension}").read_bytes() == Path(f"kept{extension}").read_bytes()

    kept = Image.open(f"kept{extension}")
    exif = kept.getexif()
    assert (kept.size, exif.get(ORIENTATION, 1), exif[MAKE]) == ((23, 37), 1, "Camera")
    assert exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] == "N"
    assert exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2020:01:02 03:04:05"
    assert kept.info["xmp"].decode() == xmp('tiff:Orientation="1" tiff:Artist="Zoë">')
    dpi = kept.info.get("dpi") or (exif[ExifTags.Base.XResolution], exif[ExifTags.Base.YResolution])
    assert [round(each) for each in dpi] == [150, 300]


@pytest.mark.parametrize("extension", [".heic", ".jxl", ".tif", ".webp", ".avif", ".png"])
def test_metadata_survives_a_second_run(photo, extension):
    needs(extension)
    command("run", "in", photo, "-o", f"between{extension}", "--keep-metadata")
    command("run", "in", f"between{extension}", "-o", "last.jpg", "--keep-metadata")
    last = Image.open("last.jpg")
    assert (last.size, last.getexif()[MAKE], last.info["dpi"]) == ((23, 37), "Camera", (150, 300))
    assert "Zoë".encode() in last.info["xmp"]


def test_a_format_with_no_place_for_metadata_says_so(photo):
    assert (
        "cannot hold EXIF" in command("run", "in", photo, "-o", "a.ppm", "--keep-metadata", status=2).stderr
    )
    assert not Path("a.ppm").exists()


def test_info_describes_what_load_gives(photo):
    Path('deep "1".pgm').write_bytes(b"P5 3 1 4095\n" + bytes(6))
    turned, deep = report("info", photo, 'deep "1".pgm')
    expected = {
        "file": photo,
        "format": "JPEG",
        "width": 23,
        "height": 37,
        "channels": 3,
        "type": "u8",
        "frames": 1,
        "rate": None,
        "exif": True,
    }
    assert {key: turned[key] for key in expected} == expected
    assert turned["on_load"] == ["turns it clockwise"]
    assert (deep["file"], deep["type"], deep["shape"]) == ('deep "1".pgm', "u16", [1, 3])
    assert "65535" in deep["on_load"][0]
    assert report("info", 'deep "1".pgm', "--as-stored")[0]["on_load"] == []
    assert cloom.file_info(photo).on_load == turned["on_load"]
    assert command("info", photo).stdout.startswith("photo.jpg: JPEG, 23x37")


def test_info_needs_no_device_and_names_a_bad_file(photo):
    Path("bad.png").write_text("text")
    np.save("a.npy", noise((5, 4), 2, "f32"))
    done = command("info", photo, "bad.png", "a.npy", status=1, CLOOM_DEVICE="no such device")
    assert "a.npy: .npy, 5x4" in done.stdout
    assert "bad.png" in done.stderr
