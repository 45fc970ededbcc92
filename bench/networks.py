"""Times networks beside ONNX Runtime on the CPU's cores. `./dev test networks` exports the models."""

import argparse
import functools
import sys
from pathlib import Path

import cv2
import numpy
import onnxruntime
from suite import CORES
from timing import ROOT, Work, compare, microseconds

import cloom


def row(title: str, ours: Work, theirs: Work) -> None:
    times = compare(ours, theirs, 31 if microseconds(theirs) < 10000 else 5)
    print(
        f"| {title} | {times.ours_us / 1000:.2f} | {times.theirs_us / 1000:.2f} | {times.ratio:.2f} |",
        flush=True,
    )


def time_model(path: Path, batch: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    # Its threads would otherwise spin on after a call, on cloom's cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    images = numpy.random.default_rng(0).standard_normal((batch, 3, 224, 224), numpy.float32)
    theirs, held = functools.partial(session.run, None, {"images": images}), cloom.Image(images)
    (expected,) = theirs()
    if abs(numpy.asarray(cloom.infer(held, str(path))[0]) - expected).max() > 1e-4 * numpy.ptp(expected):
        sys.exit(f"{path.stem}: cloom gives a wrong result")
    row(f"{path.stem}, batch {batch}", lambda: cloom.evaluate(*cloom.infer(held, str(path))), theirs)


def time_answers() -> None:
    rng = numpy.random.default_rng(0)
    scores = rng.standard_normal((32, 1000), numpy.float32)
    held = cloom.Image(scores)

    def in_numpy() -> object:
        powers = numpy.exp(scores - scores.max(1, keepdims=True))
        return numpy.argpartition(powers / powers.sum(1, keepdims=True), -5)[:, -5:]

    row(
        "`softmax` and `top_k`, 32x1000, NumPy",
        lambda: cloom.evaluate(*cloom.top_k(cloom.softmax(held), 5)),
        in_numpy,
    )
    corners, sides = rng.uniform(0, 600, (1000, 2)), rng.uniform(20, 200, (1000, 2))
    boxes = cloom.Image(numpy.hstack([corners, corners + sides]).astype(numpy.float32))
    first = cloom.Image(abs(scores[0]))
    theirs = functools.partial(
        cv2.dnn.NMSBoxes, numpy.hstack([corners, sides]).tolist(), abs(scores[0]).tolist(), 0, 0.5
    )
    row("`nms`, 1,000 boxes, OpenCV", lambda: cloom.evaluate(cloom.nms(boxes, first)), theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=ROOT / "build-networks/models")
    models = parser.parse_args().models
    print(f"On {cloom.Device().name}\n\n| Job | cloom, ms | Peer, ms | Ratio |\n|---|--:|--:|--:|")
    for name in ("resnet18", "resnet50", "mobilenet_v2"):
        for batch in (1, 32):
            time_model(models / f"{name}.onnx", batch)
    time_answers()


if __name__ == "__main__":
    main()
