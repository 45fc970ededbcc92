"""The detectors, dense flows, trackers, photo operators and stitching, in cloom's calls and in OpenCV's."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy
from opencv_contrib import MARGIN, Contrib
from peer import Peer
from rows import Pixels
from vision_rows import Call, VisionRow, near

import cloom

# Its stubs leave out the contrib modules.
contrib: Any = cv2
SIZE = (1920, 1080)


def same_boxes(ours: Pixels, theirs: Any) -> float:
    sets = [{tuple(box) for box in each.tolist()} for each in (ours[:, :4], numpy.reshape(theirs, (-1, 4)))]
    return len(sets[0] & sets[1]) / max(map(len, sets))


def as_many(ours: Pixels, theirs: Any) -> float:
    return min(len(ours) / len(theirs), 1)


def same_outline(ours: Pixels, theirs: Pixels) -> float:
    """Two panoramas differ a little in size, and so in every pixel."""
    small = [cv2.resize(each, (64, 24), interpolation=cv2.INTER_AREA) for each in (ours, theirs)]
    return near(24, *small)


def on_the_host(array: Any) -> Any:
    return array.get() if isinstance(array, cv2.UMat) else array


def following(step: Callable[[cloom.Image, Any], Any]) -> Call:
    """Gives `step` each frame with the state that it gave last, and gives the last frame's first result."""
    state: Any = None

    def run(*frames: cloom.Image) -> Any:
        nonlocal state
        for frame in frames:
            *results, state = step(frame, state)
        cloom.evaluate(*results, state)
        return results[0]

    return run


class Algorithms:
    """`data` is the folder of the public test files. Only Debian's OpenCV has some of the peers."""

    def __init__(self, data: Path, cascades: Path, debian: Contrib | None) -> None:
        self.cascades, self.debian = cascades, debian
        self.photo = numpy.asarray(cloom.load(data / "photos/ashim_dsilva_6mp.jpg"))
        self.rgb = cv2.resize(self.photo, SIZE, interpolation=cv2.INTER_AREA)
        person = numpy.asarray(cloom.load(data / "photos/astronaut.png"))
        self.rgb[100:612, 200:712] = person
        self.gray = cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)
        x, y = numpy.meshgrid(*(numpy.arange(side, dtype=numpy.float32) for side in SIZE))
        self.flow = numpy.dstack([4 * numpy.sin(y / 300) + 2, 3 * numpy.cos(x / 400)])
        self.earlier = cv2.remap(
            self.rgb,
            x + self.flow[..., 0],
            y + self.flow[..., 1],
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        self.pair = [cv2.cvtColor(self.earlier, cv2.COLOR_RGB2GRAY), self.gray]

    def rows(self) -> list[VisionRow]:
        groups = [self.detection, self.features, self.flows, self.tracking, self.photos, self.stitching]
        return [row for group in groups for row in group()] + (
            self.debians(self.debian) if self.debian else []
        )

    def detection(self) -> list[VisionRow]:
        weights, people = contrib.HOGDescriptor.getDefaultPeopleDetector(), contrib.HOGDescriptor()
        people.setSVMDetector(weights)
        table = cloom.Image(weights)

        def cascade(title: str, name: str) -> VisionRow:
            path = str(next(self.cascades.rglob(name)))
            ours = partial(cloom.detect_cascade, file=path, min_size=30)
            theirs = partial(contrib.CascadeClassifier(path).detectMultiScale, minSize=(30, 30))
            return VisionRow(
                f"detect_cascade, {title}", [self.gray], ours, lambda _: theirs, same_boxes, 0.9, True
            )

        return [
            VisionRow(
                "hog, every 32nd window",
                [self.gray],
                partial(cloom.hog, win_stride=32),
                lambda _: partial(people.compute, winStride=(32, 32)),
                partial(near, 1e-3),
                is_list=True,
            ),
            VisionRow(
                "hog_detect",
                [self.gray],
                lambda image: cloom.hog_detect(image, table),
                lambda _: lambda image: people.detectMultiScale(image, winStride=(8, 8))[0],
                same_boxes,
                0.9,
                True,
            ),
            cascade("Haar", "haarcascade_frontalface_default.xml"),
            cascade("LBP", "lbpcascade_frontalface.xml"),
        ]

    def features(self) -> list[VisionRow]:
        def akaze(image: cloom.Image) -> cloom.Image:
            points, descriptors = cloom.akaze(image)
            cloom.evaluate(points, descriptors)
            return descriptors

        peer = contrib.xfeatures2d.AKAZE.create()
        return [
            VisionRow(
                "akaze",
                [self.gray],
                akaze,
                lambda _: lambda image: on_the_host(peer.detectAndCompute(image, None)[1]),
                as_many,
                0.95,
                True,
            )
        ]

    def flows(self) -> list[VisionRow]:
        def row(title: str, ours: Call, make: Call) -> VisionRow:
            # A flow that is passed in would be taken for a first guess.
            return VisionRow(
                title, self.pair, ours, lambda _: partial(make().calc, flow=None), partial(near, 1), 0.9
            )

        presets = ["ultrafast", "fast", "medium"]
        return [
            *(
                row(
                    f"optical_flow_dis, {preset}",
                    partial(cloom.optical_flow_dis, preset=preset),
                    partial(cv2.DISOpticalFlow.create, number),
                )
                for number, preset in enumerate(presets)
            ),
            row("optical_flow_tvl1", cloom.optical_flow_tvl1, contrib.optflow.DualTVL1OpticalFlow.create),
        ]

    def tracking(self) -> list[VisionRow]:
        frames = [self.earlier, self.rgb]
        boxes = [(x, y, 96, 96) for x, y in itertools.product(range(260, 600, 80), (160, 400))]

        def kcf(_: Peer) -> Call:
            trackers = [contrib.TrackerKCF.create() for _ in boxes]
            for tracker, box in zip(trackers, boxes, strict=True):
                tracker.init(self.rgb, box)
            return lambda *images: numpy.array(
                [[each.update(image)[1] for each in trackers] for image in images][-1]
            )

        def knn(_: Peer) -> Call:
            subtractor = cv2.createBackgroundSubtractorKNN()
            return lambda *images: [subtractor.apply(image) for image in images][-1]

        moving = cv2.compare(cv2.absdiff(*self.pair), 30, cv2.CMP_GT)  # type: ignore[call-overload]
        history = (self.gray // 32).astype("f4")

        def templates(_: Peer) -> Call:
            def run(silhouette: Any, mhi: Any) -> Any:
                contrib.motempl.updateMotionHistory(silhouette, mhi, 8, 7)
                mask, angles = contrib.motempl.calcMotionGradient(mhi, 0.5, 3)
                return numpy.array([contrib.motempl.calcGlobalOrientation(angles, mask, mhi, 8, 7)], "f4")

            return run

        def our_templates(silhouette: cloom.Image, mhi: cloom.Image) -> cloom.Image:
            mhi = cloom.update_motion_history(silhouette, mhi, 8, 7)
            mask, angles = cloom.calc_motion_gradient(mhi, 0.5, 3)
            return cloom.calc_global_orientation(angles, mask, mhi, 7)

        return [
            VisionRow(
                "track_kcf, 10 targets in three frames",
                [self.rgb, *frames],
                following(
                    lambda frame, model: cloom.track_kcf(frame, boxes if model is None else None, model)
                ),
                kcf,
                lambda ours, theirs: near(8, ours[:, :4], theirs),
                0.9,
                True,
            ),
            VisionRow(
                "background_subtractor_knn, two RGB frames",
                frames,
                following(cloom.background_subtractor_knn),
                knn,
                partial(near, 0),
                0.95,
            ),
            VisionRow(
                "motion templates", [moving, history], our_templates, templates, partial(near, 0.1), 1, True
            ),
        ]

    def photos(self) -> list[VisionRow]:
        exposures = [cv2.convertScaleAbs(self.rgb, alpha=gain) for gain in (0.5, 1, 2)]

        def retina(_: Peer) -> Call:
            model = contrib.bioinspired.Retina.create(SIZE, False)

            def run(image: Any) -> Any:
                model.run(image)
                model.getMagno()
                return model.getParvo()

            return run

        return [
            VisionRow(
                "anisotropic_diffusion, RGB, 10 steps",
                [self.rgb],
                lambda image: cloom.anisotropic_diffusion(image, 0.1, 0.05, 10),
                lambda _: lambda image: contrib.ximgproc.anisotropicDiffusion(image, 0.1, 0.05, 10),
                partial(near, 1),
            ),
            VisionRow("retina, gray", [self.gray], following(cloom.retina), retina, partial(near, 1)),
            VisionRow(
                "merge_mertens, 3 exposures",
                exposures,
                lambda *images: cloom.merge_mertens(list(images)),
                lambda _: lambda *images: cv2.createMergeMertens().process(list(images)),
                partial(near, 0.01),
                0.95,
            ),
        ]

    def stitching(self) -> list[VisionRow]:
        focal = 2400.0
        lenses: list[Any] = [
            numpy.float32([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])  # type: ignore[arg-type]
            for width, height in (SIZE, (5400, 3600))
        ]
        turns = [cv2.Rodrigues(numpy.array([0, angle, 0.01], "f4"))[0] for angle in (-0.4, 0, 0.4)]
        wall = cv2.resize(self.photo, (5400, 3600))
        views = [
            cv2.warpPerspective(wall, lenses[0] @ turn.T @ numpy.linalg.inv(lenses[1]), SIZE)
            for turn in turns
        ]
        camera = [focal, (SIZE[0] - 1) / 2, (SIZE[1] - 1) / 2, *turns[0].ravel().tolist()]
        mask = cv2.rectangle(numpy.zeros(SIZE[::-1], numpy.uint8), (1, 1, SIZE[0] - 2, SIZE[1] - 2), 255, -1)
        corners = [(0, 0), (960, 0), (1920, 0)]
        pieces = [cloom.Image(numpy.dstack([view, mask])) for view in views]

        def blender(title: str, ours: Call, make: Call) -> VisionRow:
            def theirs(peer: Peer) -> Call:
                wide, counted = [peer.put(view.astype(numpy.int16)) for view in views], peer.put(mask)

                def run() -> Any:
                    method = make()
                    method.prepare((0, 0, 3840, SIZE[1]))
                    for piece, corner in zip(wide, corners, strict=True):
                        method.feed(piece, counted, corner)
                    return method.blend(None, None)[0]

                return run

            return VisionRow(title, [], lambda: ours(pieces, corners), theirs, partial(near, 8), 0.95)

        def warper(_: Peer) -> Call:
            method = cv2.PyRotationWarper("spherical", focal)
            return lambda image: method.warp(
                image, lenses[0], turns[0], cv2.INTER_LINEAR, cv2.BORDER_REFLECT
            )[1]

        def film(_: Peer) -> Call:
            method, cameras = cv2.PyRotationWarper("spherical", focal), [(lenses[0], turn) for turn in turns]
            regions = [method.warpRoi(SIZE, *each) for each in cameras]
            canvas = contrib.detail.Timelapser.createDefault(contrib.detail.Timelapser_AS_IS)
            canvas.initialize([each[:2] for each in regions], [each[2:] for each in regions])

            def run(*images: Any) -> Any:
                for image, each in zip(images, cameras, strict=True):
                    corner, warped = method.warp(image, *each, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT)
                    canvas.process(cv2.multiply(warped, (1, 1, 1, 1), dtype=cv2.CV_16S), mask, corner)  # type: ignore[call-overload]
                return canvas.getDst()

            return run

        def estimator(_: Peer) -> Call:
            def run(*images: Any) -> Any:
                method = cv2.Stitcher.create()
                method.estimateTransform(list(images))
                return numpy.array([each.focal / method.workScale() for each in method.cameras()])

            return run

        rig = [[*camera[:3], *turn.ravel().tolist()] for turn in turns]
        return [
            VisionRow(
                "estimate_cameras, 3 photos",
                views,
                lambda *images: cloom.estimate_cameras(list(images)),
                estimator,
                lambda ours, theirs: near(0.05 * focal, ours[:, 0], theirs),
                is_list=True,
            ),
            VisionRow(
                "timelapse, 3 photos",
                views,
                lambda *images: cloom.timelapse(list(images), cameras=rig),
                film,
                lambda ours, theirs: near(1, ours[-1, ..., :3], on_the_host(theirs)),
            ),
            VisionRow(
                "warp_projection, RGB",
                views[:1],
                lambda image: cloom.warp_projection(image, camera)[0],
                warper,
                lambda ours, theirs: near(1, ours[..., :3], theirs),
            ),
            blender("blend_feather, 3 pictures", cloom.blend_feather, cv2.detail.FeatherBlender),
            blender("blend_multi_band, 3 pictures", cloom.blend_multi_band, cv2.detail.MultiBandBlender),
            VisionRow(
                "stitch, 3 photos",
                views,
                lambda *images: cloom.stitch(list(images)),
                lambda _: lambda *images: cv2.Stitcher.create().stitch(list(images))[1],
                same_outline,
                0.9,
            ),
        ]

    def debians(self, debian: Contrib) -> list[VisionRow]:
        small = [each[300:600, 300:700].copy() for each in (*self.pair, self.flow)]
        frames = [
            cv2.resize(numpy.roll(self.gray, (i % 3, i // 3), (0, 1)), (640, 360), interpolation=3)
            for i in range(5)
        ]

        def collider(_: Peer) -> Call:
            return partial(debian.match, debian.train(*small))

        forest = cloom.gpc_train(small[0], small[1], small[2])
        return [
            VisionRow(
                "gpc_match", self.pair, partial(cloom.gpc_match, forest=forest), collider, as_many, 0.5, True
            ),
            # Both sides get OpenCV's window of 7, and 10 steps, since its own 180 take minutes.
            VisionRow(
                "super_resolution_btvl1, each of 5 frames of 640x360",
                frames,
                lambda *images: [
                    cloom.super_resolution_btvl1(
                        list(images), 3, iterations=10, btv_kernel_size=7, reference=i
                    )
                    for i in (2, 0, 1, 3, 4)
                ],
                lambda _: lambda *images: debian.super_resolve(list(images), 3, iterations=10),
                lambda ours, theirs: near(
                    16, ours[0, MARGIN + 1 : 1 - MARGIN, MARGIN + 1 : 1 - MARGIN], theirs
                ),
                0.9,
            ),
        ]
