"""Seeded random pipelines, with branches, two inputs, several outputs and mixed borders."""

import random
from dataclasses import dataclass

import numpy as np
from samples import BORDERS, noise

import cloom


@dataclass
class Graph:
    text: str
    type: str
    channels: int
    outputs: list

    def run(self, size, fuse):
        """The bytes of each output."""
        a, b = (noise(size, self.channels, self.type, seed) for seed in (1, 2))
        named = cloom.Pipeline(self.text, inputs=["b"]).named(a, b=b)
        images = [named[name] for name in self.outputs]
        cloom.evaluate(*images, fuse=fuse)
        return [np.asarray(image).tobytes() for image in images]


def _window(rng):
    # Even sizes and derivatives are asymmetric, so a border that is applied in the wrong place shows.
    call = rng.choice(
        [
            f"box_blur([{rng.randint(1, 4)}, {rng.randint(2, 4)}]",
            f"gaussian_blur([{rng.choice([1, 3, 5])}, {rng.choice([3, 5])}], {rng.choice([0, 1.3])}",
            f"sobel({rng.choice(['1, 0', '0, 1', '1, 1'])}, {rng.choice([1, 3, 5])}, 0.125, 60",
            f"laplacian({rng.choice([1, 3])}, 0.25, 60",
            f"erode([2, {rng.randint(1, 3)}]",
            f"dilate([{rng.choice([1, 4, 11])}, 2]",
            "median_blur(3",
            "sobel_magnitude(",
        ]
    )
    border = rng.choices(BORDERS, [3, 3, 3, 1, 3])[0]
    return f"{call}{'' if call.endswith('(') else ', '}border={border}, border_value={rng.randint(0, 99)})"


def random_graph(seed):
    rng = random.Random(seed)
    type = rng.choice(["u8", "u8", "u8", "u16", "i16", "f16", "f32"])
    channels = rng.choice([1, 1, 2, 3, 4])
    known = {"in": channels, "b": channels}
    lines = []
    for i in range(rng.randint(3, 7)):
        source = rng.choice(list(known)[-2:])
        other = rng.choice([name for name in known if known[name] == known[source]])
        points = [
            f"add_weighted({other}, 0.7, 0.3)",
            f"add_weighted({other}, 1.1, -0.4, 3)",
            f"convert({type}, 0.8, 1)",
        ]
        points += ["negate"] * (type != "i16") + ["gray"] * (known[source] > 2)
        step = _window(rng) if rng.random() < 0.6 else rng.choice(points)
        lines.append(f"t{i} = {source} | {step}")
        known[f"t{i}"] = 1 if step == "gray" else known[source]
    names = list(known)[2:]
    outputs = {names[-1], names[-2], rng.choice(names)}
    if rng.random() < 0.5:
        ending = rng.choice([f"resize(13, 7) | convert({type}, 0.5)", "sum", "histogram(9, 0, 200)"])
        lines.append(f"last = {rng.choice(names)} | convert({type}, 0.9) | {ending}")
        outputs.add("last")
    return Graph("\n".join(lines), type, channels, sorted(outputs))
