"""Names what each photo in a folder shows. Usage: classify.py MODEL LABELS FOLDER [MEAN DEVIATION]

The model takes 224x224 pixels. They are scaled as ImageNet's models expect, unless you give two numbers.
"""

import sys
from pathlib import Path

import numpy

import cloom

IMAGENET = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def main(model: str, labels: str, folder: str, *scaling: str) -> None:
    network, names = cloom.Network(model), Path(labels).read_text("utf-8").splitlines()
    mean, deviation = [[float(each)] * 3 for each in scaling] or IMAGENET
    for file in sorted(Path(folder).iterdir()):
        small = cloom.resize(cloom.load(file), 224, 224, "area")
        tensor = cloom.to_tensor(small, 224, mean=mean, std=deviation)
        # Nothing has run so far. Reading the result runs it all, from the resize to the best class.
        shares, classes = cloom.top_k(cloom.softmax(network(tensor)), 1)
        cloom.evaluate(shares, classes)
        print(f"{file.name}: {names[numpy.asarray(classes).item()]} ({numpy.asarray(shares).item():.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
