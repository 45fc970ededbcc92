"""Pipelines that pickle, and run on chunks and files."""

import os
import pickle
import time

import numpy as np
import pytest
from models import classifier, reference
from programs import BUILD, MAIN_JOB
from reference import assert_same
from samples import ROOT, noise

import cloom

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

import dask.array as da  # noqa: E402

from cloom.dask import map_array, map_files  # noqa: E402

SHARPEN = ROOT / "examples/tutorial/sharpen.cl"


def test_a_pipeline_pickles_with_its_operators(tmp_path):
    path = tmp_path / "own.cl"
    path.write_bytes(b"\xef\xbb\xbf" + SHARPEN.read_bytes().replace(b"\n", b"\r\n"))
    pipeline = cloom.Pipeline("b | sharpen(2)", inputs=["b"], operators=[cloom.Operator.from_file(path)])
    data = pickle.dumps((pipeline, cloom.gray))
    path.unlink()
    copy, gray = pickle.loads(data)
    assert_same(copy(b=noise((9, 7))), np.asarray(pipeline(b=noise((9, 7)))))
    assert gray is cloom.gray


@pytest.mark.parametrize(
    ("text", "shape", "chunks"),
    [
        (MAIN_JOB, (40, 50, 3), (13, 2, 1)),
        ("box_blur(3) | bilateral_filter(13, 30, 9)", (40, 50), 17),
        ("box_blur([3, 21]) | cvt_color(gray2rgb)", (40, 50), 17),
        ("box_blur([3, 21])", (6, 50), 4),
        ("erode(3) | add([1, 2])", (3, 9, 11, 2), (2, 4, 5, 2)),
        ("gray", (2, 9, 11, 3), 4),
        ("box_blur([5, 1])", (31,), 7),
        (f"lut_3d({np.linspace(0, 1, 24).reshape(4, 2, 3).tolist()}) | box_blur(3)", (9, 11, 3), 4),
        ("y, u, v = to_yuv_planes; y | erode(3)", (10, 12, 3), (4, 5, 3)),
        ("in", (5, 6), 4),
        ("box_blur(5)", (9, 7), ((0, 4, 0, 5), (7, 0))),
        ("negate", (9, 7, 3), ((9, 0), (3, 0, 4), (0, 3))),
    ],
)
def test_chunks_give_the_bits_of_one_call(text, shape, chunks):
    array = np.random.default_rng(0).integers(0, 60, shape, np.uint8)
    pipeline = cloom.Pipeline(text)
    result = map_array(pipeline, da.from_array(array, chunks))
    expected = np.asarray(pipeline(array))
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert_same(result.compute(), expected)


def test_arrays_with_no_pixels_or_no_known_size():
    edges = cloom.Pipeline(MAIN_JOB)
    assert map_array(edges, da.zeros((0, 7, 3), dtype=np.uint8)).compute().shape == (0, 7)
    rows = da.from_array(noise((8, 9), 3), 4)
    with pytest.raises(cloom.UsageError, match="compute_chunk_sizes"):
        map_array(edges, rows[rows[:, 0, 0] > 99])


def test_further_inputs_tables_and_several_results():
    array, other, table = noise((30, 20), 2), noise((30, 20), 2, seed=1), noise((256, 1))[0]
    pipeline = cloom.Pipeline("absdiff(b) | dilate | lut(t) | split")
    results = map_array(pipeline, da.from_array(array, 8), b=other, t=table)
    for result, expected in zip(results, pipeline(array, b=other, t=table), strict=True):
        assert_same(result.compute(), np.asarray(expected))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("equalize_hist", "equalize_hist combines all the pixels"),
        ("m = mean; in | subtract(m)", "mean combines all the pixels"),
        ("thumbnail(100)", "thumbnail may read anywhere"),
        ("box_blur(3, border=wrap)", "box_blur has a wrapped border"),
        ('expr("v + x")', "expr depends on where a pixel is"),
        ("y, u, v = to_yuv_planes; u", "to_yuv_planes may read anywhere"),
        ("canny(1, 2)", "canny"),
        ("nl_means | negate", "nl_means works on whole pictures"),
    ],
)
def test_what_cannot_be_split_is_refused_with_the_reason(text, reason):
    launched = cloom.counters().kernels_launched
    with pytest.raises(cloom.UsageError, match=f"cannot be split into chunks: {reason}"):
        map_array(cloom.Pipeline(text), da.zeros((4000, 3000), dtype=np.uint8, chunks=500))
    assert cloom.counters().kernels_launched == launched


def test_files(tmp_path):
    sources = [tmp_path / f"{i}.png" for i in range(3)]
    for i, source in enumerate(sources):
        cloom.save(noise((9, 7), 3, seed=i), source)
    negate = cloom.Pipeline("negate")
    for i, path in enumerate(dask.compute(*map_files(negate, sources, tmp_path / "out", format="npy"))):
        assert_same(np.load(path), 255 - noise((9, 7), 3, seed=i))
    with pytest.raises(cloom.UsageError, match="exists; pass overwrite"):
        map_files(negate, sources, tmp_path)
    with pytest.raises(cloom.UsageError, match="2 files would share"):
        map_files(negate, [sources[0], tmp_path / "0.jpg"], tmp_path / "out", format="bmp")


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as processes:
        yield processes


def test_a_network_over_a_folder_on_two_processes(cluster, tmp_path):
    model, photos = classifier(tmp_path), [noise((64, 48), 3, seed=i) for i in range(4)]
    files = [tmp_path / f"{i}.png" for i in range(4)]
    for photo, file in zip(photos, files, strict=True):
        cloom.save(photo, file)
    tensors = [np.float32(photo.transpose(2, 0, 1)[None] / 255) for photo in photos]
    pipeline = cloom.Pipeline(f'to_tensor([64, 48]) | infer("{model}")')
    with distributed.Client(cluster) as client:
        saved = dask.compute(*map_files(pipeline, files, tmp_path / "scores", format="npy"))
        sent = client.gather(client.map(cloom.Network(model), tensors))
    for path, scores, tensor in zip(saved, sent, tensors, strict=True):
        assert np.allclose([np.load(path), np.asarray(scores)], reference(model, tensor)[0], atol=1e-4)


def test_a_large_array_on_two_processes_of_which_one_is_killed(cluster):
    pipeline = cloom.Pipeline("gaussian_blur(5) | sharpen", operators=[cloom.Operator.from_file(SHARPEN)])
    array = da.random.default_rng(0).integers(0, 256, (20000, 20000), np.uint8, chunks=(2500, 4000))
    expected = np.asarray(pipeline(array.compute()))
    with distributed.Client(cluster) as client:
        assert np.array_equal(map_array(pipeline, array).compute(), expected)
        result = client.persist(map_array(pipeline, array))
        futures = distributed.futures_of(result)
        while sum(future.done() for future in futures) < 4:
            time.sleep(0.01)
        victim = next(iter(cluster.workers.values())).pid
        assert not all(future.done() for future in futures)
        os.kill(victim, 9)
        assert np.array_equal(result.compute(), expected)
        assert victim not in client.run(os.getpid).values()
