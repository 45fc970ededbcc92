"""Fusion and schedules must change no bit, and must happen where the manual says."""

import random

import cv2
import numpy as np
import pytest
from bounds import NETWORKS, VISION, schema
from graphs import SCHEMA_SIZE, random_graph, schema_graph
from reference import assert_same, main_job
from samples import SCHEDULES, SIZES, WIDE, cover, data_file, noise

import cloom

pytestmark = pytest.mark.parity

MAIN_JOB = cloom.Pipeline("gray | gaussian_blur(5) | sobel_magnitude | threshold(40)")


def steps(*images, **options):
    return [kernel.steps for kernel in cloom.explain(*images, **options)]


def smooth_noise(size):
    return cv2.resize(
        noise((size[0] // 12 + 2, size[1] // 12 + 2), 3).copy(), size, interpolation=cv2.INTER_CUBIC
    )


@cover()
def test_main_job_equals_opencv_at_every_small_size(schedule):
    sizes = [(width, height) for width in range(1, 20) for height in range(1, 10)]
    for size in [*sizes, *SIZES, (640, 480), (4099, 131)]:
        for photo in (noise(size, 3).copy() // 4, smooth_noise(size)):
            edges = MAIN_JOB(photo)
            (kernel,) = cloom.explain(edges)
            is_large = size[0] * size[1] > 40000
            assert kernel.schedule.startswith(
                (schedule, "patch") if schedule == "tile" and is_large else schedule
            )
            assert_same(edges, main_job(photo))


@cover()
def test_main_job_equals_opencv_on_20_megapixels():
    path = data_file("photos/sunset_pier_20mp.jpg")
    edges = MAIN_JOB(cloom.load(path))
    assert steps(edges) == [["gray", "gaussian_blur", "sobel_magnitude", "threshold"]]
    assert_same(edges, main_job(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., ::-1].copy()))


@cover()
def test_points_fuse_around_a_resize():
    photo = smooth_noise((1001, 703))
    result = cloom.Pipeline("gray | resize(640, 360) | convert(f32)")(photo)
    assert steps(result) == [["gray", "resize", "convert"]]
    assert_same(result, cv2.resize(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), (640, 360)).astype(np.float32))


def test_points_fuse_into_a_reduction():
    photo = smooth_noise((301, 203))
    result = cloom.Pipeline("gray | threshold(100, 1) | sum")(photo)
    assert steps(result) == [["gray", "threshold", "sum"]]
    assert np.asarray(result).tolist() == [(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) > 100).sum()]


@cover()
def test_branches_and_several_outputs_share_a_kernel():
    photo = smooth_noise((131, 70))
    text = "soft = gaussian_blur(3); sharp = add_weighted(soft, 1.5, -0.5); dark = negate"
    results = cloom.Pipeline(text).named(photo)
    assert len(cloom.explain(*results.values())) == 1
    cloom.evaluate(*results.values())
    soft = cv2.GaussianBlur(photo, (3, 3), 0)
    assert_same(results["soft"], soft)
    assert_same(results["sharp"], cv2.addWeighted(photo, 1.5, soft, -0.5, 0))
    assert_same(results["dark"], 255 - photo)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("negate | sobel_magnitude(border=wrap)", "wrapped border"),
        ("negate | median_blur(31)", "large window"),
        ("resize(9, 9, nearest) | sobel_magnitude", "repeat the resampling"),
        ("sobel_magnitude | sum", "only point operators"),
        ("sum | convert(f32)", "reduction must end"),
    ],
)
def test_a_split_has_its_reason(text, reason):
    first, last = cloom.explain(cloom.Pipeline(text)(noise((37, 23))))
    assert reason in first.split_reason
    assert last.split_reason == ""


@cover()
def test_two_windows_on_one_image_keep_their_own_borders():
    image = noise((37, 23))
    text = "a = sobel_magnitude(border=constant); b = sobel_magnitude(border=replicate); a | absdiff(b)"
    fused, alone = (cloom.Pipeline(text)(image) for _ in range(2))
    cloom.evaluate(alone, fuse=False)
    assert np.asarray(alone)[:, 0].any()
    assert_same(fused, np.asarray(alone))


def test_unfused_runs_each_step_alone():
    kernels = steps(MAIN_JOB(noise((9, 9), 3)), fuse=False)
    assert all(len(kernel) == 1 for kernel in kernels)
    assert list(dict.fromkeys(kernel[0] for kernel in kernels)) == [
        "gray",
        "gaussian_blur",
        "sobel_magnitude",
        "threshold",
    ]


def test_600_arrays_add_up():
    total = cloom.Image(np.ones((10, 10), np.float32))
    for _ in range(599):
        total = cloom.add(total, np.ones((10, 10), np.float32))
    assert_same(total, np.full((10, 10), 600, np.float32))


@cover()
def test_each_image_of_a_batch_has_its_own_borders():
    batch = np.stack([noise((37, 23), 3, seed=seed) // 4 for seed in range(3)])
    assert_same(MAIN_JOB(batch), np.stack([main_job(each) for each in batch])[..., None])
    assert_same(cloom.resize(batch, 20, 31), np.stack([cv2.resize(each, (20, 31)) for each in batch]))


@pytest.mark.parametrize("seed", range(40 if WIDE else 5))
def test_random_graphs_give_the_same_bits(seed, force):
    graph = random_graph(seed)
    sizes = [(1, 1), (3, 2), (2, 11), *random.Random(seed).sample(SIZES[4:], 2), (67, 150)]
    expected = {size: graph.run(size, fuse=False) for size in sizes}
    for schedule in SCHEDULES:
        force(schedule)
        for size in sizes:
            for fuse in [True, False] if seed < (10 if WIDE else 1) else [True]:
                assert graph.run(size, fuse) == expected[size], (
                    f"{schedule}, {size}, fuse={fuse}:\n{graph.text}"
                )


def batches(seed, size=6):
    names = sorted(set(schema()) - VISION - NETWORKS)
    random.Random(seed).shuffle(names)
    return [names[i : i + size] for i in range(0, len(names), size)]


@pytest.mark.parametrize("names", batches(0) + batches(1) * WIDE, ids="+".join)
def test_every_operator_gives_the_same_bits_in_a_random_graph(names, force):
    graph = schema_graph([schema()[name] for name in names], names[0])
    results = []
    # Step by step, the GPU's schedule builds faster everywhere.
    for schedule, fuse in [("patch", True), ("strip", True)] + [("patch", False)] * WIDE:
        force(schedule)
        results.append(graph.run(SCHEMA_SIZE, fuse))
    assert all(each == results[0] for each in results), graph.text
