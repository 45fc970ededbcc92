"""Many files in, a folder out."""

import os
import pty
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from programs import BUILD, command, execute
from reference import assert_same
from samples import noise

import cloom

NAMES = ["a b.png", "照片.png", "-out.png", "UPPER.PNG", "$(touch x);.bmp"]


@pytest.fixture
def photos():
    """The pixels of the files in the folder "in", by name."""
    Path("in").mkdir()
    pixels = {name: noise((37 + i, 23), 3, seed=i) for i, name in enumerate(NAMES)}
    for name, image in pixels.items():
        cloom.save(image, Path("in", name))
    return pixels


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def test_a_folder_as_a_camera_and_a_mac_leave_it(photos):
    Path("in/._a b.png").write_bytes(b"\0\5\x16\7")
    Path("in/notes.txt").write_text("holiday")
    Path("in/no extension").write_bytes(Path("in/a b.png").read_bytes())
    assert "left out 1 file" in command("run", "negate", "in", "-o", "out").stderr
    assert files_in("out") == sorted([*NAMES, "no extension.png"])
    for name, image in photos.items():
        assert_same(cloom.load(Path("out", name)), 255 - image)


def test_files_as_a_shell_lists_them(photos, monkeypatch):
    monkeypatch.chdir("in")
    command("run", "dark = negate", *NAMES, "-o", "dark=../out/", "--format", "npy")
    for name, image in photos.items():
        assert_same(np.load(Path("../out", name).with_suffix(".npy")), 255 - image)
    assert f"照片.png: {photos['照片.png'][..., 0].sum()} " in command("run", "sum", *NAMES).stdout


def test_recursion_keeps_the_tree_and_stays_out_of_the_output(photos):
    Path("in/x/y").mkdir(parents=True)
    Path("in/a b.png").rename("in/x/y/deep.png")
    assert "--recursive" in command("run", "in", "in", "-o", "flat/").stderr
    for _ in range(2):
        command("run", "in", "in", "-o", "in/out/", "--recursive", "--overwrite")
    assert files_in("in/out") == sorted([*files_in("flat"), "x/y/deep.png"])


def test_a_bad_file_is_named_and_skipped(photos):
    Path("in/bad.png").write_bytes(Path("in/a b.png").read_bytes()[:99])
    Path("in/gone.jpg").symlink_to("nowhere")
    cloom.save(noise((4, 4), 4), "in/alpha.png")
    message = command("run", "in", "in", "-o", "out/", "--format", "jpg", "--quality", 80, status=1).stderr
    assert all(text in message for text in ("in/bad.png", "in/gone.jpg", "cannot hold alpha", "3 of 8 files"))
    assert len(files_in("out")) == len(photos)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["in", "-o", "in/"], "is an input; to replace it, give --overwrite"),
        (["in/a b.png", "-o", "in/../in/a b.png"], "is an input"),
        (["in", "-o", "link/", "--skip-existing"], "is an input"),
        (["in", "-o", "old/"], "exists; give --overwrite or --skip-existing"),
        (["in", "old", "-o", "out/", "--overwrite"], "would both be written to"),
        (["in", "-o", "out.png"], "need a folder"),
        (["in", "-o", "out/", "--format", "xcf"], "must end in one of"),
        (["in/a b.png", "-o", "a.png", "--format", "jpg"], "--format is jpg"),
    ],
)
def test_nothing_is_touched_if_something_would_be_lost(photos, words, message):
    Path("old").mkdir()
    Path("old/a b.png").write_text("precious")
    Path("link").symlink_to("in")
    before = {name: Path(name).read_bytes() for name in files_in(".")}
    assert message in command("run", "negate", *words, status=2).stderr
    assert {name: Path(name).read_bytes() for name in files_in(".")} == before


def test_inputs_are_replaced_when_asked(photos):
    command("run", "negate", "in", "-o", "in", "--overwrite")
    assert_same(cloom.load("in/a b.png"), 255 - photos["a b.png"])


def test_a_kill_leaves_whole_files_and_the_job_can_be_finished(photos):
    image = noise((700, 500), 3)
    cloom.save(image, "big.png")
    Path("many").mkdir()
    for i in range(24):
        os.link("big.png", f"many/{i}.png")
    with subprocess.Popen([BUILD / "bin/cloom", "run", "in", "many", "-o", "out/"]) as process:
        while not files_in("out") and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    done = {name: Path("out", name).stat().st_mtime_ns for name in files_in("out")}
    command("run", "in", "many", "-o", "out/", "--skip-existing")
    assert files_in("out") == files_in("many")
    assert all(Path("out", name).stat().st_mtime_ns == stamp for name, stamp in done.items())
    for name in files_in("out"):
        assert_same(cloom.load(Path("out", name)), image)


def test_a_full_disk_leaves_no_partial_file(photos):
    cloom.save(noise((700, 500), 3), "in/big.png")
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1000; exec "$@"', "sh", BUILD / "bin/cloom"]
    assert "big.png': File too large" in execute(*limited, "run", "in", "in", "-o", "out/", status=1).stderr
    assert files_in("out") == sorted(NAMES)
    command("run", "in", "in", "-o", "out/", "--skip-existing")
    assert files_in("out") == files_in("in")


def test_a_progress_bar_shows_on_a_terminal_alone(photos):
    assert command("run", "in", "in", "-o", "quiet/").stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([BUILD / "bin/cloom", "run", "in", "in", "-o", "out/"], stderr=terminal, check=True)
    assert b"#] 5/5 files" in os.read(screen, 4096)
