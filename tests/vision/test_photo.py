"""Diffusion, the retina, super-resolution and exposure fusion."""

import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from reference import assert_same
from scenes import moved, rgb_file, small_frames

import cloom

pytestmark = pytest.mark.parity


def parrot(channels=3):
    image = rgb_file("photos/kodim23.png")[120:320, 380:642].copy()
    return image if channels == 3 else image[..., 1].copy()


@meets("anisotropic_diffusion", type="u8")
@pytest.mark.parametrize(("channels", "alpha", "k", "iterations"), [(3, 0.1, 0.05, 10), (1, 0.05, 0.2, 3)])
def test_anisotropic_diffusion(channels, alpha, k, iterations):
    image = parrot(channels)
    colour = image if channels == 3 else np.dstack([image] * 3)
    # With several iterations in one call, OpenCV reads a border that it has not renewed.
    for _ in range(iterations):
        colour = cv2.ximgproc.anisotropicDiffusion(colour, alpha, k, 1)
    found = cloom.anisotropic_diffusion(image, alpha, k, iterations)
    check("anisotropic_diffusion", found, colour if channels == 3 else colour[..., 0])


def swapped(image):
    return image[..., ::-1].copy() if image.ndim == 3 else image


@meets("retina", type="u8")
@pytest.mark.parametrize("channels", [1, 3])
def test_retina(channels):
    frames = [moved(parrot(channels), i, i / 2) for i in range(12)]
    peer, state = cv2.bioinspired.Retina.create(frames[0].shape[1::-1], channels == 3), None
    for frame in frames:
        peer.run(swapped(frame))
        parvo, magno, state = cloom.retina(frame, state)
        check("retina", parvo, swapped(peer.getParvo()), channels=channels)
        check("retina", magno, peer.getMagno(), channels=1)
    *_, last = cloom.Pipeline("parvo, magno, previous = retina(previous); parvo").stream(frames)
    assert_same(last, parvo)


def exposures(channels):
    light = (parrot(channels) / 255) ** 2.2
    return [np.uint8(255 * np.clip(light * stops, 0, 1) ** (1 / 2.2) + 0.5) for stops in (0.2, 1, 5)]


@meets("merge_mertens", type="u8")
@pytest.mark.parametrize(("channels", "weights"), [(3, (1, 1, 0)), (3, (0.5, 2, 1)), (1, (1, 1, 1))])
def test_exposure_fusion(channels, weights):
    pictures = exposures(channels)
    expected = cv2.createMergeMertens(*weights).process(pictures)
    check("merge_mertens", cloom.merge_mertens(pictures, *weights), expected)
    batch = np.stack(pictures).reshape(3, *pictures[0].shape[:2], channels)
    assert_same(cloom.merge_mertens(batch, *weights), cloom.merge_mertens(pictures, *weights))


@meets("super_resolution_btvl1", type="u8")
@pytest.mark.parametrize("channels", [1, 3])
def test_super_resolution_beats_cubic_resizing(contrib, channels):
    truth, frames = small_frames(channels, 3)
    cubic = cv2.resize(frames[4], truth.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    results = [each[16:-16, 16:-16] for each in (cubic, np.asarray(cloom.super_resolution_btvl1(frames, 3)))]
    # OpenCV cuts off a margin of 7, and lays a pixel on the corner of its three by three.
    results.append(contrib.super_resolve(frames, 3)[8:-10, 8:-10])
    plain, ours, theirs = (cv2.PSNR(each, truth[16:-16, 16:-16]) for each in results)
    print(f"{ours - plain:.2f} dB over cubic resizing, and {theirs - plain:.2f} for OpenCV")
    assert ours >= max(theirs, plain + 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.merge_mertens([parrot(), parrot()[1:]]), "one size"),
        (lambda: cloom.merge_mertens([parrot(), parrot(1)]), "channels"),
        (lambda: cloom.merge_mertens([]), "pictures"),
        (lambda: cloom.super_resolution_btvl1([parrot()] * 2, reference=2), "from 0 to 1"),
        (lambda: cloom.retina(parrot(), cloom.retina(parrot()[1:])[2]), "state is not"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        call()
