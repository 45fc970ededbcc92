"""Times networks on an NVIDIA GPU, beside PyTorch and OpenCV's dnn. They have random weights.

Arguments name models of torchvision, in place of the usual three.
"""

import importlib
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Literal

os.environ["OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES"] = "1"

import cv2
import numpy
import torch
import torchvision
from rows import Pixels
from suite import CORES, need_opencv_on, print_table
from timing import ROOT, Work, compare, fastest, microseconds

import cloom

sys.path.append(str(ROOT / "scripts"))
with_random_weights = importlib.import_module("export_models").with_random_weights

Precision = Literal["f32", "f16"]
PRECISIONS: dict[Precision, Any] = {
    "f32": (torch.float32, torch.contiguous_format),
    "f16": (torch.float16, torch.channels_last),
}


def in_pytorch(model: Any, images: Pixels, precision: Precision) -> dict[str, Work]:
    dtype, layout = PRECISIONS[precision]
    model.cuda().to(dtype, memory_format=layout)
    held = torch.from_numpy(images).cuda().to(dtype, memory_format=layout)
    # The first calls choose cuDNN's kernels.
    for _ in range(3):
        model(held)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        model(held)
    return {
        "eager": lambda: (model(held), torch.cuda.synchronize()),
        "graph": lambda: (graph.replay(), torch.cuda.synchronize()),
    }


def in_opencv(path: Path, images: Pixels) -> tuple[str, Work]:
    """The faster of its own engine on all cores, and its classic one on OpenCL."""
    nets = {"CPU": cv2.dnn.readNet(path), "OpenCL": cv2.dnn.readNet(path, engine=cv2.dnn.ENGINE_CLASSIC)}
    nets["OpenCL"].setPreferableTarget(cv2.dnn.DNN_TARGET_OPENCL)
    for net in nets.values():
        net.setInput(images)
    names: dict[Work, str] = {net.forward: name for name, net in nets.items()}
    best = fastest(list(names))
    return names[best], best


def line_for(model: Any, path: Path, precision: Precision, batch: int) -> list[str]:
    images = numpy.random.default_rng(0).standard_normal((batch, 3, 224, 224), numpy.float32)
    expected = model.cuda().float()(torch.from_numpy(images).cuda()).cpu().numpy()
    start = time.perf_counter()
    network, held = cloom.Network(path, precision=precision), cloom.Image(images)
    result = numpy.asarray(network(held))
    first = time.perf_counter() - start
    if abs(result - expected).max() > (1e-4 if precision == "f32" else 0.1) * numpy.ptp(expected):
        sys.exit(f"{path.stem}: cloom gives a wrong result")

    def beside(theirs: Work) -> tuple[float, str]:
        pairs = 31 if microseconds(theirs) < 10000 else 5
        times = compare(lambda: cloom.evaluate(network(held)), theirs, pairs)
        return times.ours_us, f"{times.theirs_us:.0f} ({times.ratio:.2f})"

    (_, eager), (ours, graph) = map(beside, in_pytorch(model, images, precision).values())
    opencv = ""
    if precision == "f32":
        target, work = in_opencv(path, images)
        opencv = f"{beside(work)[1]}, {target}"
    return [f"{path.stem}, {precision}, {batch}", f"{first:.1f}", f"{ours:.0f}", eager, graph, opencv]


def main() -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    torch.set_grad_enabled(False)
    need_opencv_on(cloom.Device())
    cv2.setNumThreads(CORES)
    print(f"On {cloom.Device().name}, in microseconds, with the peer's time over cloom's in brackets\n")
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or ("resnet18", "resnet50", "mobilenet_v2"):
            model, path = (
                with_random_weights(getattr(torchvision.models, name)(), 224).eval(),
                Path(folder, f"{name}.onnx"),
            )
            example, axes = (torch.zeros(2, 3, 224, 224),), {"images": {0: "batch"}}
            torch.onnx.export(model, example, path, input_names=["images"], dynamic_axes=axes, dynamo=False)
            lines += [line_for(model, path, each, batch) for each in PRECISIONS for batch in (1, 32)]
    print_table(["Network and batch", "First, s", "cloom", "PyTorch", "With graphs", "OpenCV"], lines)


if __name__ == "__main__":
    main()
