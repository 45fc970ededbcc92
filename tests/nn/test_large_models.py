"""Whole networks against ONNX Runtime. `./dev test networks` exports them first."""

import os
import sys
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
from models import assert_agrees, normal
from programs import BUILD, execute
from samples import ROOT, data_file

import cloom

pytestmark = pytest.mark.apart
MODELS = Path(os.environ.get("CLOOM_TEST_MODELS", ROOT / "build-networks/models"))
TRAINED = ["resnet18", "resnet50", "mobilenet_v2", "vit", "detr"]
RANDOM = [
    "alexnet",
    "googlenet",
    "inception_v3",
    "squeezenet",
    "efficientnet_b0",
    "ssdlite",
    "deeplabv3",
    "tiny_yolov3",
    "enet",
]
LIGHT = sorted(Path(onnx.__file__).parent.glob("backend/test/data/light/*.onnx"))


def example(name, *arguments):
    script = ROOT / f"examples/networks/{name}.py"
    return execute(sys.executable, script, *arguments, PYTHONPATH=BUILD / "python").stdout


@pytest.mark.parametrize("name", TRAINED + RANDOM)
def test_an_exported_model(name):
    path = MODELS / f"{name}.onnx"
    network = cloom.Network(path)
    assert_agrees(
        path, normal(*[2 if length < 0 else length for length in network.inputs[0].dims]), network=network
    )


@pytest.mark.parametrize("path", LIGHT, ids=lambda path: path.stem)
def test_a_model_of_opset_9_with_random_weights(path, tmp_path):
    """These files fill each weight with one number. They end in a softmax, which would hide errors."""
    model = onnx.load(path)
    shapes = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    for seed, node in enumerate([node for node in model.graph.node if node.op_type == "ConstantOfShape"]):
        shape = shapes[node.input[0]].tolist()
        array = normal(*shape, seed=seed)
        array = array / np.sqrt(np.prod(shape[1:])) if len(shape) > 1 else 0.5 + abs(array) / 4
        model.graph.node.remove(node)
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(array), node.output[0]))
    if model.graph.node[-1].op_type == "Softmax":
        model.graph.node[-1].op_type = "Identity"
        model.graph.node[-1].ClearField("attribute")
    model.ir_version = 7
    onnx.save(model, tmp_path / "model.onnx")
    assert_agrees(tmp_path / "model.onnx", normal(1, 3, 224, 224))


@pytest.mark.parametrize("name", TRAINED[:4])
def test_a_folder_of_photos_gets_the_right_names(name, tmp_path):
    for file in ("coffee.png", "kodim23.png", "kodim19.png"):
        (tmp_path / file).symlink_to(data_file(f"photos/{file}"))
    scaling = ["0.5", "0.5"] if name == "vit" else []
    lines = example(
        "classify", MODELS / f"{name}.onnx", MODELS / "imagenet.txt", tmp_path, *scaling
    ).splitlines()
    for line, words in zip(lines, [("espresso", "cup"), ("picket fence", "beacon"), ("macaw",)], strict=True):
        assert any(word in line for word in words), line


def test_detr_boxes_the_things_in_each_frame(tmp_path):
    frames = [
        cv2.resize(np.asarray(cloom.load(data_file(f"photos/{name}.png"))), (600, 400))
        for name in ("coffee", "kodim23")
    ]
    with cloom.VideoWriter(tmp_path / "clip.y4m", rate=1) as video:
        for frame in frames:
            video.write(frame)
    found = [
        line.split("\t")
        for line in example(
            "detect", MODELS / "detr.onnx", MODELS / "coco.txt", tmp_path / "clip.y4m"
        ).splitlines()
    ]
    boxes = {}
    for frame, name, _, box in found:
        boxes.setdefault((int(frame), name), []).append([float(each) for each in box.split()])
    assert {(0, "cup"), (0, "spoon"), (1, "bird")} <= boxes.keys()
    # The cup's rim reaches from column 172 to column 410, and starts at row 18.
    assert np.allclose(boxes[0, "cup"][0][:3], [172, 18, 410], atol=15)
    assert len(boxes[1, "bird"]) == 2
