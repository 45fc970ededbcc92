"""Tiny YOLOv3 (Redmon and Farhadi, 2018) and ENet (Paszke et al., 2016), which no package carries."""

from typing import Any

import torch
from torch import Tensor, nn


def darknet(inputs: int, outputs: int, size: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.LeakyReLU(0.1))


class TinyYolo(nn.Module):
    """It gives the raw maps of its two heads, each for three anchors and 80 classes."""

    def __init__(self) -> None:
        super().__init__()
        halving = [
            each
            for i, o in [(3, 16), (16, 32), (32, 64), (64, 128)]
            for each in (darknet(i, o), nn.MaxPool2d(2))
        ]
        self.fine = nn.Sequential(*halving, darknet(128, 256))
        self.coarse = nn.Sequential(
            *(nn.MaxPool2d(2), darknet(256, 512), nn.ReplicationPad2d((0, 1, 0, 1)), nn.MaxPool2d(2, 1)),
            *(darknet(512, 1024), darknet(1024, 256, 1)),
        )
        self.coarse_head = nn.Sequential(darknet(256, 512), nn.Conv2d(512, 255, 1))
        self.up = nn.Sequential(darknet(256, 128, 1), nn.Upsample(scale_factor=2))
        self.fine_head = nn.Sequential(darknet(384, 256), nn.Conv2d(256, 255, 1))

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(images)
        coarse = self.coarse(fine)
        return self.coarse_head(coarse), self.fine_head(torch.cat([self.up(coarse), fine], 1))


def normalised(convolution: Any) -> nn.Module:
    return nn.Sequential(
        convolution, nn.BatchNorm2d(convolution.out_channels), nn.PReLU(convolution.out_channels)
    )


class Bottleneck(nn.Module):
    """`kind` is "down", "up", "asymmetric" or a dilation. `indices` holds the places of the maxima."""

    def __init__(self, inputs: int, outputs: int, kind: str | int = 1) -> None:
        super().__init__()
        inner, self.kind, self.added = outputs // 4, kind, outputs - inputs
        middle: list[nn.Module]
        if kind == "up":
            middle = [nn.ConvTranspose2d(inner, inner, 3, 2, 1, 1, bias=False)]
            self.side = nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs))
        elif kind == "asymmetric":
            middle = [
                nn.Conv2d(inner, inner, (5, 1), padding=(2, 0)),
                nn.Conv2d(inner, inner, (1, 5), padding=(0, 2)),
            ]
        else:
            dilation = kind if isinstance(kind, int) else 1
            middle = [nn.Conv2d(inner, inner, 3, padding=dilation, dilation=dilation, bias=False)]
        step = 2 if kind == "down" else 1
        self.branch = nn.Sequential(
            *(
                normalised(nn.Conv2d(inputs, inner, step, step, bias=False)),
                *middle[:-1],
                normalised(middle[-1]),
            ),
            *(nn.Conv2d(inner, outputs, 1, bias=False), nn.BatchNorm2d(outputs)),
        )
        self.activation = nn.PReLU(outputs)

    def forward(self, maps: Tensor, indices: list[Tensor]) -> Any:
        main = maps
        if self.kind == "down":
            pooled, places = nn.functional.max_pool2d(maps, 2, return_indices=True)
            indices.append(places)
            main = nn.functional.pad(pooled, (0, 0, 0, 0, 0, self.added))
        elif self.kind == "up":
            main = nn.functional.max_unpool2d(self.side(maps), indices.pop(), 2)
        return self.activation(main + self.branch(maps))


class ENet(nn.Module):
    def __init__(self, classes: int = 19) -> None:
        super().__init__()
        self.first = nn.Conv2d(3, 13, 3, 2, 1, bias=False)
        self.after_first = nn.Sequential(nn.BatchNorm2d(16), nn.PReLU(16))
        middle: list[str | int] = [1, 2, "asymmetric", 4, 1, 8, "asymmetric", 16]
        self.blocks = nn.ModuleList(
            [
                *(Bottleneck(16, 64, "down"), *(Bottleneck(64, 64) for _ in range(4))),
                *(Bottleneck(64, 128, "down"), *(Bottleneck(128, 128, kind) for kind in middle * 2)),
                *(Bottleneck(128, 64, "up"), Bottleneck(64, 64), Bottleneck(64, 64)),
                *(Bottleneck(64, 16, "up"), Bottleneck(16, 16)),
            ]
        )
        self.last = nn.ConvTranspose2d(16, classes, 2, 2)

    def forward(self, images: Tensor) -> Any:
        maps = self.after_first(torch.cat([self.first(images), nn.functional.max_pool2d(images, 2)], 1))
        indices: list[Tensor] = []
        for block in self.blocks:
            maps = block(maps, indices)
        return self.last(maps)
