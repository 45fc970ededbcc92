"""The vision benchmark's jobs, in cloom's calls and in OpenCV's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy
from peer import Peer
from rows import Pixels, Scene

import cloom

Call = Callable[..., Any]
DEGREE = numpy.pi / 180


@dataclass
class VisionRow:
    title: str
    arrays: list[Pixels]
    ours: Call
    # Makes what OpenCV keeps between calls, and its outputs.
    theirs: Callable[[Peer], Call]
    # The share of cloom's result that is OpenCV's, and the least that passes.
    agreement: Callable[[Pixels, Any], float]
    least: float = 0.99
    is_list: bool = False


def near(within: float, ours: Pixels, theirs: Pixels) -> float:
    return float(numpy.mean(numpy.abs(ours.astype(float) - theirs.reshape(ours.shape)) <= within))


def same_points(ours: Pixels, theirs: Any, steps: Any = 1) -> float:
    sets = [
        {tuple(point) for point in numpy.rint(each / steps).tolist()}
        for each in (ours[:, :2], theirs.reshape(-1, 2))
    ]
    return len(sets[0] & sets[1]) / max(map(len, sets))


def same_keypoints(ours: Pixels, theirs: Any) -> float:
    return same_points(ours, numpy.array([point.pt for point in theirs]))


def same_matches(ours: Pixels, theirs: Any) -> float:
    return near(0, ours[:, 1], numpy.array([match.trainIdx for match in theirs]))


def same_regions(ours: Pixels, theirs: Pixels) -> float:
    return float(ours.max() == theirs.max() == len(numpy.unique(ours.astype(int) << 32 | theirs)) - 1)


class Street(Scene):
    """The suite's scene with turned boxes in it, the same a moment later, and a drawing of lines."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        rng = numpy.random.default_rng(0)
        self.rgb = self.rgb // 4 + 96
        for _ in range(600):
            box = cv2.boxPoints((rng.uniform(0, self.size), rng.uniform(10, 120, 2), rng.uniform(0, 90)))  # type: ignore[arg-type]
            cv2.fillConvexPoly(self.rgb, box.astype(int), rng.integers(0, 248, 3).tolist(), cv2.LINE_AA)
        self.rgb = cv2.add(self.rgb, rng.integers(0, 8, self.rgb.shape, numpy.uint8))
        self.later = numpy.roll(self.gray, -5, 1)
        self.lines = self.drawn(rng.integers(0, self.size * 2, (60, 4)))
        self.floats = list(rng.random((2, 2000, 128), numpy.float32))
        self.bits = list(rng.integers(0, 256, (2, 2000, 32), numpy.uint8))

    def drawn(self, segments: Pixels, thickness: int = 1) -> Pixels:
        canvas = numpy.zeros(self.size[::-1], numpy.uint8)
        return cv2.polylines(canvas, list(segments.reshape(-1, 2, 2)), False, 255, thickness)

    def same_segments(self, ours: Pixels, theirs: Pixels) -> float:
        return float(numpy.mean(self.drawn(ours, 5)[self.drawn(theirs) != 0] != 0))

    def room(self, peer: Peer, dtype: Any, channels: int = 1) -> Any:
        return peer.put(numpy.zeros((*self.size[::-1], channels), dtype).squeeze())

    def vision_rows(self) -> list[VisionRow]:
        return [*self.features(), *self.shapes(), *self.motion(), *self.pictures()]

    def features(self) -> list[VisionRow]:
        def orb(_: Peer) -> Call:
            detector = cv2.ORB.create(1000)
            return lambda image: detector.detectAndCompute(image, None)[0]

        def orb_points(image: cloom.Image) -> cloom.Image:
            points, descriptors = cloom.orb(image, 1000)
            cloom.evaluate(descriptors)
            return points

        def matching(title: str, arrays: list[Pixels], norm: int) -> VisionRow:
            return VisionRow(
                title,
                arrays,
                cloom.match_descriptors,
                lambda _: cv2.BFMatcher(norm).match,
                same_matches,
                1,
                True,
            )

        return [
            VisionRow(
                "fast",
                [self.gray],
                lambda image: cloom.fast(image, 40),
                lambda _: cv2.FastFeatureDetector.create(40).detect,
                same_keypoints,
                1,
                True,
            ),
            VisionRow(
                "good_features_to_track",
                [self.gray],
                lambda image: cloom.good_features_to_track(image, 1000, 0.01, 10),
                lambda _: lambda image: cv2.goodFeaturesToTrack(image, 1000, 0.01, 10),
                same_points,
                0.99,
                True,
            ),
            VisionRow("orb", [self.gray], orb_points, orb, same_keypoints, 0.98, True),
            matching("match_descriptors, Hamming", self.bits, cv2.NORM_HAMMING),
            matching("match_descriptors, L2", self.floats, cv2.NORM_L2),
        ]

    def shapes(self) -> list[VisionRow]:
        def components(peer: Peer) -> Call:
            labels = self.room(peer, numpy.int32)
            return lambda image: cv2.connectedComponentsWithStats(image, labels)[1]

        return [
            VisionRow(
                "hough_lines",
                [self.lines],
                lambda image: cloom.hough_lines(image, 1, DEGREE, 200),
                lambda _: lambda image: cv2.HoughLines(image, 1, DEGREE, 200),
                partial(same_points, steps=[1, DEGREE]),
                0.99,
                True,
            ),
            VisionRow(
                "hough_lines_p",
                [self.lines],
                lambda image: cloom.hough_lines_p(image, 1, DEGREE, 80, 30, 5),
                lambda _: lambda image: cv2.HoughLinesP(image, 1, DEGREE, 80, None, 30, 5),
                self.same_segments,
                0.9,
                True,
            ),
            VisionRow(
                "connected_components",
                [cv2.Canny(self.gray, 50, 150)],
                lambda image: cloom.connected_components(image)[0],
                components,
                same_regions,
            ),
        ]

    def motion(self) -> list[VisionRow]:
        points = cv2.goodFeaturesToTrack(self.gray, 2000, 0.001, 10).reshape(-1, 2)
        frames = [self.rgb, numpy.roll(self.rgb, 3, 1)]
        model: cloom.Image | None = None

        def follow(peer: Peer) -> Call:
            outputs = [
                peer.put(numpy.zeros((len(points), *shape), dtype))
                for shape, dtype in (((2,), "f4"), ((1,), "u1"), ((1,), "f4"))
            ]
            return lambda *inputs: cv2.calcOpticalFlowPyrLK(*inputs, *outputs)[0]

        def flow(peer: Peer) -> Call:
            field, method = (
                self.room(peer, numpy.float32, 2),
                cv2.FarnebackOpticalFlow.create(3, 0.5, False, 15, 3, 5, 1.2),
            )
            return lambda first, second: method.calc(first, second, field)

        def our_mog2(*images: cloom.Image) -> cloom.Image:
            nonlocal model
            for image in images:
                mask, model = cloom.mog2(image, model)
            return mask

        def mog2(peer: Peer) -> Call:
            mask, subtractor = self.room(peer, numpy.uint8), cv2.createBackgroundSubtractorMOG2()
            return lambda *images: [subtractor.apply(image, mask) for image in images][-1]

        return [
            VisionRow(
                "optical_flow_pyr_lk",
                [self.gray, self.later, points],
                lambda *inputs: cloom.optical_flow_pyr_lk(*inputs)[0],
                follow,
                partial(near, 0.1),
                0.97,
                True,
            ),
            VisionRow(
                "optical_flow_farneback",
                [self.gray, self.later],
                cloom.optical_flow_farneback,
                flow,
                partial(near, 0.01),
            ),
            VisionRow("mog2, two RGB frames", frames, our_mog2, mog2, partial(near, 0)),
        ]

    def pictures(self) -> list[VisionRow]:
        def stereo(peer: Peer) -> Call:
            # OpenCV uses the device only with no threshold on texture.
            disparities, matcher = self.room(peer, numpy.int16), cv2.StereoBM.create(64, 15)
            matcher.setTextureThreshold(0)
            return lambda left, right: matcher.compute(left, right, disparities)

        def gray(peer: Peer) -> Call:
            return partial(cv2.fastNlMeansDenoising, dst=self.room(peer, numpy.uint8), h=10)

        def colour(peer: Peer) -> Call:
            return partial(
                cv2.fastNlMeansDenoisingColored, dst=self.room(peer, numpy.uint8, 3), h=10, hColor=10
            )

        def our_colour(bgr: cloom.Image) -> cloom.Image:
            rgb = cloom.nl_means(cloom.reorder_channels(bgr, [2, 1, 0]), 10, h_color=10)
            return cloom.reorder_channels(rgb, [2, 1, 0])

        return [
            VisionRow(
                "stereo_bm",
                [self.gray, self.later],
                lambda left, right: cloom.stereo_bm(left, right, 64, 15, 0),
                stereo,
                partial(near, 0),
            ),
            VisionRow(
                "nl_means, gray",
                [self.gray],
                lambda image: cloom.nl_means(image, 10),
                gray,
                partial(near, 1),
                1,
            ),
            VisionRow("nl_means, colour", [self.rgb], our_colour, colour, partial(near, 2), 0.999),
        ]
