"""What turns a network's outputs into an answer, in Python and from the command."""

import json

import cv2
import numpy as np
import pytest
from bounds import check, types_of
from declarations import meets
from models import classifier, normal, reference, saved
from programs import command, report
from reference import assert_same
from samples import cover, noise, picture
from scenes import shapes

import cloom


@pytest.mark.parity
@meets("softmax")
@cover(type=types_of("softmax"))
def test_softmax(type):
    for shape, axis in [((1000,), -1), ((3, 1), 1), ((5, 77), -1), ((5, 77), 0), ((2, 9, 70), 1)]:
        scores = (100 + 5 * normal(*shape)).astype(noise((1, 1), 1, type).dtype)
        powers = np.exp(np.float64(scores) - 100)
        check(
            "softmax",
            cloom.softmax(scores, axis),
            (powers / powers.sum(axis, keepdims=True)).astype(scores.dtype),
            2,
        )


@pytest.mark.parity
@meets("top_k")
@cover(type=types_of("top_k"))
def test_top_k(type):
    for size, k in [((1, 1), 1), ((1000, 3), 5), ((37, 23), 37)]:
        scores = noise(size, 1, type)
        values, indices = cloom.top_k(scores, k)
        # A stable sort of the reversed row puts the first of equal samples last.
        order = size[0] - 1 - np.argsort(scores[:, ::-1], kind="stable")[:, ::-1][:, :k]
        assert_same(indices, np.int32(order))
        assert_same(values, np.take_along_axis(scores, order, 1))


def test_top_k_puts_a_nan_first_and_refuses_too_many():
    assert np.asarray(cloom.top_k(np.float32([1, np.nan, 3]), 2)[1]).tolist() == [1, 2]
    with pytest.raises(cloom.UsageError, match="k must be 1 to 3, the length of axis 0"):
        cloom.top_k(np.float32([1, 2, 3]), 4)


@pytest.mark.parity
@meets("nms")
@cover(type=types_of("nms"))
def test_nms(type):
    rng = np.random.default_rng(0)
    for count, iou in [(1, 0.5), (40, 0), (700, 0.3)]:
        corners, sides, scores = (
            rng.integers(0, 200, (count, 2)),
            rng.integers(5, 60, (count, 2)),
            np.float32(rng.random(count)),
        )
        expected = cv2.dnn.NMSBoxes(np.hstack([corners, sides]).tolist(), scores.tolist(), 0, iou)
        boxes = np.float32(np.hstack([corners, corners + sides]))
        for given in (scores, scores[:, None]):
            assert_same(cloom.nms(boxes, given, iou), np.int32(expected)[:, None])
    with pytest.raises(cloom.UsageError, match="as many scores as boxes"):
        cloom.evaluate(cloom.nms(boxes, scores[1:]))


def test_lists_of_any_length_go_through_products_transforms_and_answers():
    matrix = normal(3, 5)
    for seed in (1, 2):
        corners = cloom.fast(shapes((91, 75), seed=seed))
        products, (best, _), spectra = (
            corners @ matrix,
            cloom.top_k(corners, 2),
            cloom.dft(corners, rows=True),
        )
        kept = cloom.nms(cloom.hconcat(corners, corners), corners @ np.float32([[0], [0], [1]]), 1)
        rows = np.asarray(corners)
        assert np.allclose(products, rows @ matrix, atol=1e-3)
        assert_same(best, -np.sort(-rows)[:, :2])
        assert np.allclose(np.asarray(spectra)[:, 0, 0], rows.sum(1))
        assert_same(kept, np.int32(np.argsort(-rows[:, 2], kind="stable"))[:, None])
    nothing = cloom.fast(np.zeros((20, 20), np.uint8))
    with pytest.raises(cloom.UsageError, match="empty"):
        cloom.top_k(nothing, 1)


@pytest.fixture
def job(tmp_path):
    """The pipeline, a folder of two photos, and each one's shares of the ten classes."""
    model, folder, shares = classifier(tmp_path), tmp_path / "photos", []
    folder.mkdir()
    for seed in (1, 2):
        photo = picture((64, 48), 3, seed=seed) // seed
        cloom.save(photo, folder / f"{seed}.png")
        powers = np.exp(reference(model, np.float32(photo.transpose(2, 0, 1)[None] / 255))[0][0])
        shares.append(powers / powers.sum())
    return f'to_tensor([64, 48]) | infer("{model}") | softmax | top_k(3)', folder, shares


SMALL_MODELS = {
    "any batch": ("flat = Flatten(means)", 5),
    "a length of 1 inside": ("flat = Reshape(means, one_row)", 34),
}


@pytest.mark.parametrize("kind", SMALL_MODELS)
def test_a_long_folder_runs_in_batches(kind, tmp_path):
    flatten, runs = SMALL_MODELS[kind]
    model = saved(
        tmp_path,
        f"""(float[batch, 3, 12, 16] image) => (float[batch, 5] scores) {{
            features = Conv(image, w) means = GlobalAveragePool(features) {flatten} scores = Neg(flat)
        }}""",
        w=normal(5, 3, 3, 3),
        one_row=[1, 5],
    )
    folder, text, expected = tmp_path / "photos", f'to_tensor([16, 12]) | infer("{model}")', []
    folder.mkdir()
    for i in range(34):
        photo = np.full((12 + i % 2 * 12, 16 + i % 2 * 16, 3), (7 * i, 255 - 5 * i, i * i % 256), np.uint8)
        cloom.save(photo, folder / f"{i:02}.png")
        expected.append(reference(model, np.float32(photo[:12, :16].transpose(2, 0, 1)[None] / 255))[0])
    trace = tmp_path / "trace.json"
    command("run", text, folder, "-o", f"{tmp_path}/out/", "--format", "npy", "--trace", trace)
    for i, scores in enumerate(expected):
        assert np.load(tmp_path / "out" / f"{i:02}.npy") == pytest.approx(scores, abs=1e-4)
    events = json.loads(trace.read_text())["traceEvents"]
    assert sum(event["name"] == "features: multiply" for event in events) == runs
    (folder / "10-cut.png").write_bytes((folder / "10.png").read_bytes()[:40])
    done = command("run", f"{text} | top_k(1)", folder, "--jsonl", status=1)
    assert (len(done.stdout.splitlines()), "1 of 35 files were skipped" in done.stderr) == (34, True)


def test_a_folder_is_classified_by_name(job, tmp_path):
    text, folder, shares = job
    names = ["tench", "", 'the "big" one', "naïve", *"efghij"]
    (tmp_path / "labels.txt").write_text("\r\n".join(names), "utf-8-sig")
    printed = command("run", text, folder, "--labels", tmp_path / "labels.txt").stdout.splitlines()
    expected = [
        (f"{folder}/{i + 1}.png: {names[k]}".strip(), each[k])
        for i, each in enumerate(shares)
        for k in np.argsort(-each)[:3]
    ]
    assert [
        (line.rpartition(" ")[0], pytest.approx(float(line.split()[-1]), abs=1e-4)) for line in printed
    ] == expected
    lines = command("run", text, folder, "--jsonl", "--labels", tmp_path / "labels.txt").stdout.splitlines()
    assert [json.loads(line)["result"][1] for line in lines] == [
        [[names[k] for k in np.argsort(-each)[:3]]] for each in shares
    ]


def test_without_names_the_indices_are_printed_and_too_few_names_are_refused(job, tmp_path):
    text, folder, shares = job
    assert command("run", text, folder / "1.png").stdout.splitlines()[1].split() == list(
        map(str, np.argsort(-shares[0])[:3])
    )
    (tmp_path / "one.txt").write_text("tench\n")
    assert (
        "names 1 classes, but"
        in command("run", text, folder / "1.png", "--labels", tmp_path / "one.txt", status=2).stderr
    )
    assert (
        "to_tensor makes a tensor of a picture"
        in command("run", text.partition("|")[2], folder / "1.png", status=2).stderr
    )


def test_info_shows_inputs_outputs_and_all_that_is_unsupported(tmp_path):
    path = saved(
        tmp_path,
        "(float[batch, ?, 4] x) => (bfloat16[] y) { a = NonZero(x) b = Det(a) c = Det(b) y = Neg(c) }",
    )
    assert report("info", path) == [
        {
            "file": str(path),
            "format": "ONNX",
            "opset": 17,
            "inputs": [{"name": "x", "type": "f32", "shape": ["batch", None, 4]}],
            "outputs": [{"name": "y", "type": "bfloat16", "shape": None}],
            "layers": {"Det": 2, "Neg": 1, "NonZero": 1},
            "unsupported": {"Det": 2, "NonZero": 1},
        }
    ]
    printed = command("info", path, CLOOM_DEVICE="none at all").stdout
    assert "input x: f32 of shape (batch, any, 4)\n" in printed
    assert "unsupported: 2 Det, 1 NonZero\n" in printed
