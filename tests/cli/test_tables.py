"""Lists and statistics in CSV files."""

import csv
from pathlib import Path

import cv2
import numpy as np
import pytest
from programs import command
from scenes import shapes

import cloom

FLAT = np.full((80, 90), 7, np.uint8)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_a_folder_gives_one_table_beside_its_pictures():
    pictures = {"a.png": shapes((90, 80)), "b.png": FLAT, "c.png": shapes((90, 80), 1)}
    Path("photos").mkdir()
    for name, picture in pictures.items():
        cv2.imwrite(f"photos/{name}", picture)
    command("run", "corners = fast; draw_points(corners)", "photos", "-o", "corners=all.csv", "-o", "drawn/")
    header, *rows = table("all.csv")
    assert header == ["file", "x", "y", "strength"]
    expected = [
        [f"photos/{name}", *row]
        for name, each in pictures.items()
        for row in np.asarray(cloom.fast(each)).tolist()
    ]
    assert [[row[0], *map(float, row[1:])] for row in rows] == expected
    assert len(list(Path("drawn").iterdir())) == 3
    command("run", "fast", "photos", "-o", "each", "--format", "csv")
    assert table("each/b.csv") == [["x", "y", "strength"]]


def test_statistics_stand_side_by_side_under_the_columns_of_all_files():
    cv2.imwrite("gray.png", FLAT)
    cv2.imwrite("colour.png", np.dstack([FLAT, FLAT + 1, FLAT + 2]))
    command(
        "run", "level = mean; n = gray | count_non_zero; level, n", "gray.png", "colour.png", "-o", "a.csv"
    )
    assert table("a.csv") == [
        ["file", "level", "n", "level_0", "level_1", "level_2"],
        ["gray.png", "7", "7200", "", "", ""],
        ["colour.png", "", "7200", "9", "8", "7"],
    ]
    command("run", "min_max_loc", "gray.png", "-o", "a.csv")
    assert table("a.csv")[0] == ["file", "minimum", "maximum", "min_x", "min_y", "max_x", "max_y"]


def test_a_files_name_stays_text():
    names = ["=1+2.png", "@a.png", "+b.png", 'say "hi", é.png', "12.50"]
    for name in names:
        cv2.imencode(".png", FLAT)[1].tofile(name)
    command("run", "mean", *names, "-o", "a.csv")
    assert [row[0] for row in table("a.csv")[1:]] == [
        "./=1+2.png",
        "./@a.png",
        "./+b.png",
        'say "hi", é.png',
        "./12.50",
    ]


def test_a_video_has_a_frame_column():
    np.stack([FLAT, FLAT + 2]).tofile("in.raw")
    words = ("run", "level = mean; negate", "in.raw", "--raw", "gray", "--size", "90x80", "-o", "level=a.csv")
    for more in ((), ("-o", "out.y4m")):
        command(*words, *more)
        assert table("a.csv") == [["frame", "level"], ["0", "7"], ["1", "9"]]
    assert len(list(cloom.VideoReader("out.y4m"))) == 2


def test_a_batch_names_its_images_and_chosen_rows_keep_their_columns():
    np.save("a.npy", np.stack([FLAT, shapes((90, 80))])[..., None])
    command("run", "found = fast; found | compress(found)", "a.npy", "-o", "a.csv", status=2)
    assert not Path("a.csv").exists()
    command("run", "fast", "a.npy", "-o", "a.csv")
    assert table("a.csv")[0] == ["file", "x", "y", "strength", "image"]
    np.save("a.npy", shapes((90, 80)))
    command("run", "fast | take([0, 2])", "a.npy", "-o", "a.csv")
    assert [len(table("a.csv")), table("a.csv")[0]] == [3, ["file", "x", "y", "strength"]]


def test_nothing_is_lost():
    cv2.imwrite("a.png", FLAT)
    Path("broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    Path("a.csv").write_text("earlier")
    assert (
        "side by side" in command("run", "a = fast; b = mean; a, b", "a.png", "-o", "a.csv", status=2).stderr
    )
    assert "would lack" in command("run", "mean", "a.png", "-o", "a.csv", "--skip-existing", status=2).stderr
    command("run", "mean", "broken.png", "broken.png", "-o", "a.csv", status=1)
    assert Path("a.csv").read_text() == "earlier"
    assert "broken.png" in command("run", "mean", "broken.png", "a.png", "-o", "a.csv", status=1).stderr
    assert table("a.csv") == [["file", "mean"], ["a.png", "7"]]
