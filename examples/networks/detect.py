"""Lists the objects in each frame of a video, with DETR. Usage: detect.py MODEL LABELS VIDEO

Each line has the frame, the object's name, its score, and its box as x1, y1, x2 and y2 in the frame's pixels.
"""

import sys
from pathlib import Path

import numpy

import cloom

LEAST_SCORE = 0.9
SIDE = 512


def main(model: str, labels: str, video: str) -> None:
    network, names = cloom.Network(model), Path(labels).read_text("utf-8").splitlines()
    for number, (frame, _) in enumerate(cloom.VideoReader(video)):
        tensor = cloom.to_tensor(
            frame, SIDE, letterbox=False, mean=[0.485, 0.456, 0.406], std=[0.229, 0.224, 0.225]
        )
        logits, boxes = network(tensor)
        results = (*cloom.top_k(cloom.softmax(logits), 1), boxes)
        cloom.evaluate(*results)
        height, width = frame.shape[:2]
        for (score,), (index,), box in zip(*(numpy.asarray(each)[0] for each in results), strict=True):
            # The class after the last stands for no object. A box is a centre and a size, from 0 to 1.
            if score >= LEAST_SCORE and index < len(names):
                corners = numpy.concatenate([box[:2] - box[2:] / 2, box[:2] + box[2:] / 2]) * (
                    [width, height] * 2
                )
                print(
                    number,
                    names[index],
                    f"{score:.2f}",
                    " ".join(f"{each:.0f}" for each in corners),
                    sep="\t",
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
