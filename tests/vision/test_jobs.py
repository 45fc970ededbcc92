"""The examples in examples/jobs, against the truth and against the same jobs done with OpenCV."""

import importlib
import itertools
import sys

import cv2
import numpy as np
import pytest
from PIL import Image
from programs import BUILD, command, execute
from samples import ROOT, data_file, opencv_sample, picture

import cloom

JOBS = ROOT / "examples/jobs"


@pytest.fixture
def module(monkeypatch):
    """Imports an example, or a module of the benchmarks."""
    monkeypatch.syspath_prepend(ROOT / "bench")
    monkeypatch.syspath_prepend(JOBS)
    return importlib.import_module


def run(name, *arguments):
    return execute(sys.executable, JOBS / f"{name}.py", *arguments, PYTHONPATH=BUILD / "python").stdout


def frames_of(path, count=None):
    return [np.asarray(frame.image) for frame in itertools.islice(cloom.VideoReader(path), count)]


def short_video(folder, frames):
    with cloom.VideoWriter(folder / "in.y4m") as video:
        for frame in frames:
            video.write(frame)
    return folder / "in.y4m"


def test_the_examples_need_only_cloom_and_numpy():
    for path in JOBS.glob("*.py"):
        imported = {
            line.split()[1].split(".")[0]
            for line in path.read_text().splitlines()
            if line.startswith(("import ", "from "))
        }
        assert imported - sys.stdlib_module_names <= {"cloom", "numpy"}, path


def test_scan(module, tmp_path):
    page = module("job_inputs").printed_page()
    photo = module("job_inputs").photographed(page, 1280, 720)
    cloom.save(photo, tmp_path / "photo.png")
    run("scan", tmp_path / "photo.png", tmp_path / "a.png")
    command("run", "-f", JOBS / "scan.txt", tmp_path / "photo.png", "-o", tmp_path / "b.png")
    flat = np.asarray(cloom.load(tmp_path / "a.png"))
    assert np.array_equal(cloom.load(tmp_path / "b.png"), flat)
    assert np.mean(flat != module("jobs_in_opencv").scan(photo)) < 0.001
    assert np.mean(flat[page < 100] == 0) > 0.9


def test_count(module, tmp_path):
    photo, coins = module("job_inputs").touching_coins(700, 360)
    cloom.save(photo, tmp_path / "photo.png")
    assert int(run("count", tmp_path / "photo.png", tmp_path / "a.png", tmp_path / "a.csv")) == len(coins)
    command(
        "run",
        "-f",
        JOBS / "count.txt",
        tmp_path / "photo.png",
        "-o",
        f"outlined={tmp_path}/b.png",
        "-o",
        tmp_path / "b.csv",
    )
    outlined, rows = module("jobs_in_opencv").count(photo)
    for name in "ab":
        table = np.genfromtxt(tmp_path / f"{name}.csv", delimiter=",", names=True)
        assert np.array_equal(
            [table[column] for column in ("left", "top", "width", "height", "area")], rows.T
        )
        assert np.mean(np.asarray(cloom.load(tmp_path / f"{name}.png")) != outlined) < 1e-4
    assert np.linalg.norm((rows[:, :2] + rows[:, 2:4] / 2)[:, None] - coins[:, :2], axis=2).min(0).max() < 6


def test_align_views(module, tmp_path):
    paths = [data_file(f"graf/graf{number}.png") for number in (1, 3)]
    storage = cv2.FileStorage(str(data_file("graf/H1to3p.xml")), cv2.FILE_STORAGE_READ)
    corners = np.float64([[[0, 0], [799, 0], [799, 639], [0, 639]]])

    def misses(matrix):
        truth = cv2.perspectiveTransform(corners, storage.getFirstTopLevelNode().mat())
        return np.linalg.norm(cv2.perspectiveTransform(corners, matrix) - truth, axis=2)

    ours = misses(np.loadtxt(run("align_views", *paths, tmp_path / "a.png").splitlines()))
    theirs = misses(module("jobs_in_opencv").align(*(np.asarray(cloom.load(path)) for path in paths))[1])
    assert ours.max() < 2
    assert ours.mean() <= 1.05 * theirs.mean()


def test_track(module, tmp_path):
    frames = frames_of(opencv_sample("vtest.avi"), 8)
    ours = np.asarray(list(module("track").with_trails(map(cloom.Image, frames)))[-1])
    theirs = list(module("jobs_in_opencv").with_trails(frames))[-1]
    ours, theirs = ((each != frames[-1]).any(2) for each in (ours, theirs))
    assert np.sum(ours & theirs) > 0.95 * np.sum(ours | theirs) > 1000
    run("track", short_video(tmp_path, frames[:3]), tmp_path / "out.y4m")
    assert len(frames_of(tmp_path / "out.y4m")) == 3


def test_annotate(module, tmp_path):
    model = module("job_inputs").detector(tmp_path)
    frames = [picture((320, 180), 3, seed=seed) for seed in range(2)]
    found = np.asarray(module("annotate").detect(cloom.Image(frames[0]), cloom.Network(model)))
    expected = module("jobs_in_opencv").detect(frames[0], cv2.dnn.readNet(model))
    assert len(found) > 5
    assert np.allclose(sorted(found.round(1).tolist()), sorted(expected.round(1).tolist()), atol=0.11)
    (tmp_path / "names.txt").write_text("red\ngreen\n")
    video = short_video(tmp_path, frames)
    run("annotate", model, tmp_path / "names.txt", video, tmp_path / "out.y4m")
    for before, after in zip(frames_of(video), frames_of(tmp_path / "out.y4m"), strict=True):
        assert np.mean(cv2.absdiff(before, after) > 40) > 0.1


def test_undistort(tmp_path):
    storage = cv2.FileStorage(str(opencv_sample("left_intrinsics.yml")), cv2.FILE_STORAGE_READ)
    camera, lens = (storage.getNode(name).mat() for name in ("camera_matrix", "distortion_coefficients"))
    run(
        "undistort",
        opencv_sample("left01.jpg"),
        tmp_path / "a.png",
        *camera[[0, 1, 0, 1], [0, 1, 2, 2]],
        *lens.ravel(),
    )
    expected = cv2.undistort(np.asarray(cloom.load(opencv_sample("left01.jpg"))), camera, lens)
    assert cv2.absdiff(np.asarray(cloom.load(tmp_path / "a.png")), expected).max() <= 4


def test_loader(module, tmp_path):
    loader, photos = module("loader"), [picture(size, 3) for size in [(500, 375), (300, 640), (90, 60)]]
    boxes, flips = loader.random_crops(photos, np.random.default_rng(1))
    batch = np.asarray(loader.batch_of(photos, boxes, flips))
    for tensor, photo, (x, y, width, height), flip in zip(batch, photos, boxes, flips, strict=True):
        crop = np.asarray(
            Image.fromarray(photo[y : y + height, x : x + width]).resize((224, 224), Image.BILINEAR)
        )
        assert np.allclose(
            tensor.transpose(1, 2, 0),
            (crop[:, :: -1 if flip else 1] / 255 - loader.MEAN) / loader.STD,
            atol=1e-5,
        )
    assert np.abs(batch - module("jobs_in_opencv").batch_of(photos, boxes, flips)).mean() < 0.1
    cloom.save(photos[0], tmp_path / "a.png")
    assert run("loader", *[tmp_path / "a.png"] * 2).startswith("(2, 3, 224, 224)")
