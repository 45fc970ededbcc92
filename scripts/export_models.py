"""Exports the networks that the large tests and the benchmark run. Usage: export_models.py FOLDER [NAME...]

It needs what scripts/export-requirements.txt lists, and fetches trained weights from Hugging Face.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import timm
import torch
import transformers
from networks_from_papers import ENet, TinyYolo
from torch import nn
from torchvision import models


class Outputs(nn.Module):
    """Gives what `pick` takes from a model and a batch."""

    def __init__(self, model: nn.Module, pick: Callable[[Any, torch.Tensor], Any]) -> None:
        super().__init__()
        self.model, self.pick = model, pick

    def forward(self, images: torch.Tensor) -> Any:
        return self.pick(self.model, images)


def ssd_heads(model: Any, images: torch.Tensor) -> Any:
    heads = model.head(list(model.backbone(images).values()))
    return heads["cls_logits"], heads["bbox_regression"]


def with_random_weights(model: nn.Module, side: int) -> nn.Module:
    """Batch normalisation takes its statistics from noise, so that results neither die nor grow."""
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1
    with torch.no_grad():
        model.train()(torch.randn(4, 3, side, side))
    return model


def detr() -> nn.Module:
    model = transformers.DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50")
    return Outputs(model, lambda model, images: model(images, return_dict=False)[:2])


def vit() -> nn.Module:
    model = transformers.ViTForImageClassification.from_pretrained("google/vit-base-patch16-224")
    return Outputs(model, lambda model, images: model(images).logits)


# Each with the side of its input.
TRAINED: dict[str, tuple[Callable[[], nn.Module], int]] = {
    "resnet18": (lambda: timm.create_model("resnet18.a1_in1k", pretrained=True), 224),
    "resnet50": (lambda: timm.create_model("resnet50.a1_in1k", pretrained=True), 224),
    "mobilenet_v2": (lambda: timm.create_model("mobilenetv2_100.ra_in1k", pretrained=True), 224),
    "vit": (vit, 224),
    "detr": (detr, 512),
}
RANDOM: dict[str, tuple[Callable[[], nn.Module], int]] = {
    "alexnet": (models.alexnet, 224),
    "googlenet": (lambda: models.googlenet(aux_logits=False, init_weights=True), 224),
    "inception_v3": (lambda: models.inception_v3(aux_logits=False, init_weights=True), 299),
    "squeezenet": (models.squeezenet1_1, 224),
    "efficientnet_b0": (models.efficientnet_b0, 224),
    "ssdlite": (
        lambda: Outputs(models.detection.ssdlite320_mobilenet_v3_large(weights_backbone=None), ssd_heads),
        320,
    ),
    "deeplabv3": (
        lambda: Outputs(
            models.segmentation.deeplabv3_mobilenet_v3_large(weights_backbone=None),
            lambda model, x: model(x)["out"],
        ),
        256,
    ),
    "tiny_yolov3": (TinyYolo, 416),
    "enet": (ENet, 256),
}
OPEN_BATCH = ("resnet18", "resnet50", "mobilenet_v2")


def export(name: str, folder: Path) -> None:
    torch.manual_seed(0)
    make, side = (TRAINED | RANDOM)[name]
    model = make() if name in TRAINED else with_random_weights(make(), side)
    is_open = name in OPEN_BATCH
    torch.onnx.export(
        model.eval(),
        (torch.zeros(2 if is_open else 1, 3, side, side),),
        folder / f"{name}.onnx",
        input_names=["images"],
        dynamic_shapes=[{0: "batch"}] if is_open else None,
        verbose=False,
    )


def write_labels(folder: Path) -> None:
    for name, source in [("imagenet", "google/vit-base-patch16-224"), ("coco", "facebook/detr-resnet-50")]:
        labels = transformers.AutoConfig.from_pretrained(source).id2label
        (folder / f"{name}.txt").write_text("".join(f"{labels[i]}\n" for i in range(len(labels))))


def main(folder: str, *names: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    write_labels(Path(folder))
    for name in names or TRAINED | RANDOM:
        if not Path(folder, f"{name}.onnx").exists():
            export(name, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
