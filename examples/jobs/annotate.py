"""Draws a YOLO network's detections on a video. Usage: annotate.py MODEL LABELS VIDEO RESULT

The model takes 640x640 pixels, and has the output of YOLOv8 and its successors.
"""

import sys
from pathlib import Path

import cloom

SIDE = 640


def detect(frame: cloom.Image, network: cloom.Network) -> cloom.Image:
    candidates = cloom.decode_yolo(network(cloom.to_tensor(frame, SIDE, pad=114)), 0.5)
    return cloom.nms_detections(candidates, 0.45, cloom.tensor_transform(frame, SIDE))


if __name__ == "__main__":
    model, names = cloom.Network(sys.argv[1]), Path(sys.argv[2]).read_text("utf-8-sig").splitlines()
    with cloom.VideoReader(sys.argv[3]) as video, cloom.VideoWriter(sys.argv[4], like=video) as result:
        for picture, time in video:
            result.write(cloom.draw_detections(picture, detect(picture, model), names=names), time)
