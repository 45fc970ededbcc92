"""Vision operators are nodes of the one graph: lazy, explained, checked, with counted lists."""

import gc
import json

import cv2
import numpy as np
import pytest
from mock_driver import controls, mock
from programs import command, in_a_process, report
from reference import assert_same
from samples import noise
from scenes import moved, shapes
from test_batches import JOBS, batch_of, computed, pictures

import cloom


def test_explain_lists_kernels_without_running_them(tmp_path):
    photo = cloom.Image(np.dstack([shapes((91, 75))] * 3))
    before = cloom.counters()
    kernels = cloom.explain(*cloom.Pipeline("gray | orb")(photo))
    after = cloom.counters()
    assert (after.kernels_launched, after.programs_built) == (before.kernels_launched, before.programs_built)
    assert kernels[0].steps == ["gray"]
    assert "whole kernel describe" in [kernel.schedule for kernel in kernels]

    cloom.save(photo, tmp_path / "photo.png")
    listed = report("explain", "gray | orb", tmp_path / "photo.png")["kernels"]
    assert [each["schedule"] for each in listed] == [kernel.schedule for kernel in kernels]


def test_explain_names_a_host_step_and_its_transfers(tmp_path):
    np.save(tmp_path / "in.npy", shapes((91, 75)))
    text = command("explain", "good_features_to_track(9, 0.1, 5)", tmp_path / "in.npy").stdout
    assert "and 1 step on the host" in text
    assert "host step space_out; downloads a list of 1 i64 a row; uploads a list of 3 f32 a row" in text


def transfers_of(text, folder):
    command(
        "run",
        text,
        folder / "in.npy",
        "-o",
        folder / "out.npy",
        "--trace",
        folder / "trace.json",
        **mock("tesla"),
    )
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    return [event["name"] for event in events if event.get("cat") == "transfer"], np.load(folder / "out.npy")


def test_a_list_travels_only_if_a_kernel_reads_it(tmp_path):
    np.save(tmp_path / "in.npy", np.float32([[0, 0], [4, 0], [2, 1], [4, 3]]))
    hull = "points, outlines = convex_hull; points | contour_area(contours=outlines)"
    transfers, area = transfers_of(hull, tmp_path)
    assert (transfers, area.tolist()) == ([], [[6]])
    transfers, area = transfers_of(f"{hull} | sqrt", tmp_path)
    assert transfers == ["upload", "download"]
    assert area == pytest.approx(6**0.5)


@pytest.mark.parametrize("text", JOBS, ids=lambda text: text.split("=")[1].split("(")[0].strip())
def test_check_mode_finds_nothing_and_changes_nothing(text):
    first = batch_of(pictures(2))
    plain, checked = (computed(text, first, first[::-1], check=check) for check in (False, True))
    for name, result in checked.items():
        # Intel's runtime gives other last bits from the two builds, and a flow's iterations enlarge that.
        if (result.dtype == np.float32 or "color_flow" in text) and "Intel" in cloom.Device().platform:
            np.testing.assert_allclose(result, plain[name], atol=4e-3 * np.abs(result).max(initial=0))
        else:
            assert_same(result, plain[name])


def waits_of_a_chain():
    driver = controls()
    first, second = cloom.Image(shapes((200, 150))), cloom.Image(moved(shapes((200, 150)), 3, 1))

    def waits():
        names = [b"clFinish", b"clWaitForEvents", b"clEnqueueMapBuffer"]
        names += [
            f"clEnqueue{way}Buffer{kind}".encode() for way in ("Read", "Write") for kind in ("", "Rect")
        ]
        return sum(map(driver.mock_calls, names))

    # The first call sends its tables.
    for _ in range(2):
        before = waits()
        matches = cloom.match_descriptors(cloom.orb(first)[1], cloom.orb(second)[1], ratio=0.8)
        corners = cloom.fast(first)
        cloom.evaluate(matches, corners, wait=False)
        counted = waits() - before
    assert (counted, matches.shape[0] > 10, corners.shape[0] > 10) == (1, True, True)


def test_features_and_their_matches_wait_for_the_device_once():
    in_a_process(waits_of_a_chain, **mock("radeon"))


def test_a_list_that_outgrows_its_room_is_computed_again_and_only_once():
    image = noise((300, 200))
    found = cv2.FastFeatureDetector.create(1, False).detect(np.ascontiguousarray(image))
    expected = np.float32([each.pt for each in found])
    launches = []
    for _ in range(2):
        before = cloom.counters().kernels_launched
        drawn = cloom.draw_points(image * 0, corners := cloom.fast(image, 1, False), radius=0)
        assert np.count_nonzero(np.asarray(drawn)) == len(expected) > 4096
        assert_same(np.asarray(corners)[:, :2], expected)
        launches.append(cloom.counters().kernels_launched - before)
    assert launches[0] == 2 * launches[1]


def test_components_and_features_outgrow_their_room_too():
    dots = np.zeros((200, 200), np.uint8)
    dots[::2, ::2] = 1
    assert_same(cloom.connected_components(dots)[1], cv2.connectedComponentsWithStats(dots)[2])
    points = np.asarray(cloom.orb(noise((400, 400)), 10**6, levels=1, fast_threshold=1)[0])
    assert len(points) > 4096
    assert (np.diff(points[:, 4]) <= 0).all()


def test_descriptors_that_are_not_yet_computed_are_refused_when_they_are():
    matches = cloom.match_descriptors(cloom.sqrt(np.float32([[-1, 1]])), np.float32([[0, 1]]))
    for _ in range(2):
        with pytest.raises(cloom.UsageError, match="match_descriptors: the descriptors hold NaN"):
            np.asarray(matches)


def test_an_ordinary_operator_takes_a_list():
    corners = cloom.fast(shapes((91, 75)))
    assert_same(cloom.multiply(corners, 2), 2 * np.asarray(corners))


def test_lists_leave_no_buffers_behind():
    image = cloom.Image(shapes((91, 75)))
    held = []
    for _ in range(3):
        cloom.evaluate(cloom.draw_points(image, cloom.good_features_to_track(image, 9, 0.1, 5)))
        held.append(cloom.counters().buffers_in_use)
    assert held[1] == held[2]


@pytest.mark.parametrize("batch", [1, 3])
def test_point_steps_fuse_into_a_whole_kernels_loads_and_stores(batch):
    text = """a, model = negate | gray | mog2; moving, model = next | negate | gray | mog2(model)
              shown = next | gray | select(moving) | negate"""
    first = np.stack([noise((37, 23), 3, seed=i) for i in range(batch)])
    second = np.where(noise((37, 23), 1, seed=9)[..., None] > 127, first, first // 3)

    def shown():
        return cloom.Pipeline(text, inputs=["next"]).named(first, next=second)["shown"]

    fused, apart = shown(), shown()
    assert [kernel.steps[-1] for kernel in cloom.explain(fused)] == ["mog2", "negate"]
    cloom.evaluate(apart, fuse=False)
    assert 0.2 < np.mean(np.asarray(apart) == 255) < 0.8
    assert_same(fused, np.asarray(apart))


def test_a_fused_result_is_still_stored_for_whoever_holds_it():
    mask, _ = cloom.mog2(shapes((37, 23)))
    inverse = cloom.negate(mask)
    assert len(cloom.explain(inverse)) == 1
    assert_same(inverse, 255 - np.asarray(mask))


@pytest.mark.parametrize("reads_each", [True, False])
def test_keeping_masks_does_not_keep_their_models(reads_each):
    frames = [cloom.Image(noise((37, 23), seed=i // 2)) for i in range(12)]

    def follow():
        masks, model = [], None
        for frame in frames:
            mask, model = cloom.mog2(frame, model)
            masks.append(mask)
            cloom.evaluate(*[mask] * reads_each)
        cloom.evaluate(model)
        return masks, model

    # New calls push earlier tests' calls out of the cache, and that frees their tables.
    follow()
    gc.collect()
    before = cloom.counters().buffers_in_use
    masks, _model = follow()
    assert cloom.counters().buffers_in_use - before == len(masks) + 1
    assert [np.mean(np.asarray(mask) > 0) > 0.5 for mask in masks[:3]] == [True, False, True]


def test_a_step_that_stays_pending_keeps_what_it_reads():
    mask, model = cloom.mog2(shapes((37, 23)))
    inverse = cloom.negate(mask)
    del mask
    cloom.evaluate(cloom.negate(inverse))
    assert (np.asarray(inverse) == 255 - np.asarray(cloom.mog2(shapes((37, 23)))[0])).all()
    assert cloom.explain(model) == []
