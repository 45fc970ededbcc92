import cv2
import numpy as np
import pytest
from programs import MAIN_JOB, command, report
from reference import assert_same, main_job
from samples import noise


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """RGB pixels, which are also in photo.png in the working folder."""
    monkeypatch.chdir(tmp_path)
    pixels = noise((131, 70), 3).copy() // 4
    cv2.imwrite("photo.png", pixels[..., ::-1])
    return pixels


@pytest.mark.parametrize("flags", [[], ["--no-fuse"]])
def test_main_job(photo, flags):
    assert command("run", MAIN_JOB, "photo.png", "-o", "edges.png", *flags).stdout == ""
    assert_same(cv2.imread("edges.png", cv2.IMREAD_UNCHANGED), main_job(photo))


def test_negate_keeps_the_alpha_of_a_png(photo):
    pixels = noise((300, 300), 4)
    cv2.imwrite("rgba.png", pixels)
    command("run", "negate", "rgba.png", "-o", "out.png")
    assert_same(cv2.imread("out.png", cv2.IMREAD_UNCHANGED), pixels ^ np.uint8([255, 255, 255, 0]))


@pytest.mark.parametrize("length", [1024, 1_000_003])
def test_add_with_a_second_input(photo, length):
    a, b = np.random.default_rng(0).random((2, length), np.float32)
    np.save("a.npy", a)
    np.save("b.npy", b)
    command("run", "add(b)", "--with", "b=b.npy", "a.npy", "-o", "sum.npy")
    assert_same(np.load("sum.npy"), a + b)


def test_a_pipeline_that_never_reads_in_needs_no_input(photo):
    command("run", "gray | negate", "--with", "gray=photo.png", "-o", "out.npy")
    assert_same(np.load("out.npy"), 255 - photo)


def test_statistics_are_printed_or_written(photo):
    assert command("run", "sum", "photo.png").stdout.split() == [str(each) for each in photo.sum(axis=(0, 1))]
    assert command("run", "min_max", "photo.png").stdout == "0 0 0\n63 63 63\n"
    command("run", "min_max", "photo.png", "-o", "both.npy")
    assert np.load("both.npy").tolist() == [[0] * 3, [63] * 3]
    command("run", "low, high = min_max; in | sum", "photo.png", "-o", "high=high.npy", "-o", "sum.npy")
    assert_same(np.load("high.npy"), np.uint8([63] * 3))
    assert_same(np.load("sum.npy"), photo.sum(axis=(0, 1), dtype=np.int64))


def test_a_pipeline_file_as_windows_saves_it(photo, tmp_path):
    (tmp_path / "job.txt").write_bytes(f"\ufeff# 边缘\r\n{MAIN_JOB}\r\n".replace(" | ", "\r\n\t| ").encode())
    command("run", "-f", "job.txt", "photo.png", "-o", "edges.npy")
    assert_same(np.load("edges.npy"), main_job(photo))


def test_explain(photo):
    (kernel,) = report("explain", MAIN_JOB, "photo.png")["kernels"]
    assert kernel["steps"] == ["gray", "gaussian_blur", "sobel_magnitude", "threshold"]
    assert len(report("explain", MAIN_JOB, "photo.png", "--no-fuse")["kernels"]) >= 4
    assert "kernel void" in command("explain", MAIN_JOB, "photo.png", "--source").stdout
    assert (
        "ends here: a table must be whole" in command("explain", "gray | equalize_hist", "photo.png").stdout
    )


def test_bench(photo):
    figures = report("bench", MAIN_JOB, "photo.png", "--repeats", 3)
    assert min(figures["median_us"], figures["with_transfers_us"], figures["cold_ms"]) > 0
    assert [kernel["bytes"] for kernel in figures["kernels"]] == [131 * 70 * 4]


def test_listings():
    assert {"gray", "resize", "min_max"} <= {each["name"] for each in report("ops")}
    assert "weigh" not in {each["name"] for each in report("ops")}
    assert command("ops", "threshold").stdout.startswith("threshold(thresh, [maxval], mode=binary)\n")
    (default,) = [device for device in report("devices") if device["default"]]
    assert default["name"] in command("devices").stdout
    assert command("--version").stdout.startswith("cloom 0.")
    assert "explain" in command("--help").stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (
            ["gray | gausian_blur(5)", "photo.png"],
            2,
            "unknown operator 'gausian_blur'; did you mean 'gaussian_blur'?",
        ),
        (
            ["gaussian_blur(4)", "photo.png"],
            2,
            "cloom: gaussian_blur: ksize must be odd, but is 4\n  gaussian_blur(4)\n                ^\n",
        ),
        (["gray", "absent.png"], 1, "cannot read 'absent.png': No such file or directory"),
        (["gray", "cut.png"], 1, "cannot read 'cut.png': the PNG is damaged: it is cut short"),
        (["gray", "cut.jpg"], 1, "cannot read 'cut.jpg': the JPEG is damaged: it is cut short"),
        (["gray", "cut.npy"], 1, "cannot read 'cut.npy': the .npy file is cut short"),
        (["convert(f32)", "photo.png"], 2, "PNG cannot hold f32; end with convert(u8)"),
        (["gray"], 2, "the pipeline reads 'in'"),
        (["add(b)", "photo.png"], 2, "the pipeline reads 'b'"),
        (["gray", "photo.png", "--device", "abacus"], 1, "no device matches 'abacus'; the devices are:"),
        (["gray", "photo.png", "--colour"], 2, "--colour"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_output(photo, tmp_path, words, status, message):
    cv2.imwrite("photo.jpg", photo)
    np.save("photo.npy", photo)
    for whole in tmp_path.glob("photo.*"):
        whole.with_stem("cut").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (tmp_path / "out.png").write_text("precious")
    before = sorted(tmp_path.iterdir())
    assert message in command("run", *words, "-o", "out.png", status=status).stderr
    assert (tmp_path / "out.png").read_text() == "precious"
    assert sorted(tmp_path.iterdir()) == before


def test_an_unwritable_output(photo, tmp_path):
    assert (
        "cannot write 'no/out.png': No such file"
        in command("run", "in", "photo.png", "-o", "no/out.png", status=1).stderr
    )
    for name in ("full.png", "full.jpg", "full.npy"):
        (tmp_path / name).symlink_to("/dev/full")
        assert (
            f"cannot write '{name}': No space left"
            in command("run", "in", "photo.png", "-o", name, status=1).stderr
        )
    assert "say where it goes with -o" in command("run", "gray", "photo.png", status=2).stderr


def test_a_machine_with_no_device(photo, tmp_path):
    (tmp_path / "vendors").mkdir()
    nothing = {"OCL_ICD_VENDORS": f"{tmp_path}/vendors/", "OCL_ICD_FILENAMES": ""}
    assert (
        "no OpenCL device" in command("run", "gray", "photo.png", "-o", "out.png", status=1, **nothing).stderr
    )
    assert "gray" in command("ops", **nothing).stdout
    assert "did you mean" in command("run", "grey", "photo.png", "-o", "out.png", status=2, **nothing).stderr
