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


# What a table or a list might be. The operator says which it takes.
TABLES = [
    [1, 0],
    [9.5, 4],
    [1, 2, -1],
    [[1, 2, 9, 5], [20, -3, 30, 8]],
    [[0, 1, 1], [1, 1, 0]],
    [[0.9, 0.2, 1], [-0.1, 1.1, 0], [0.001, 0, 1]],
    [i * 7 % 256 for i in range(256)],
    [[[0.1, 0.2, 0.9], [0.8, 0.1, 0.3]], [[0.2, 0.7, 0.1], [1, 1, 0]]] * 2,
]
PREPARATIONS = [
    "",
    "",
    "",
    " | convert(u8)",
    " | convert(f32, 0.01)",
    " | convert(u8) | reorder_channels([0, 0, 0, 0]) | add([0, 9, 70, 30])",
    " | convert(u8) | extract_channel(0)",
    " | convert(f32) | extract_channel(0)",
    " | convert(f32) | extract_channel(0) | transpose",
    " | convert(u8) | extract_channel(0) | crop(0, 0, 36, 18)",
]
SCHEMA_SIZE = (37, 23)


def _argument(rng, parameter, images):
    kind = parameter["kind"]
    if kind == "image" or (kind == "image or numbers" and rng.random() < 0.5):
        return rng.choice(images)
    if kind in ("table", "list"):
        return rng.choice(TABLES)
    if kind in ("choice", "flag", "text"):
        return rng.choice({"flag": ["true", "false"], "text": ['"v + x"']}.get(kind) or parameter["choices"])
    numbers = [0, 1, 2, 3, 5] if kind in ("integer", "size") else [0.5, 1.25, 3, 40]
    return rng.choice(
        [each for each in numbers if parameter.get("minimum", 0) <= each <= parameter.get("maximum", 99)]
    )


def _attempt(rng, op, name, known):
    """Lines that call the operator on earlier results, as its schema allows. It may still refuse them."""
    source, way = rng.choice(known[-2:]), rng.choice(PREPARATIONS)
    images = [f"{name}_{i}" for i in range(3)]
    lines = [
        f"{images[0]} = {rng.choice(known)}{way}",
        *(f"{each} = b{rng.choice(PREPARATIONS)}" for each in images[1:]),
    ]
    is_piped = op["parameters"][0]["kind"] == "image"
    given = [each for each in op["parameters"][is_piped:] if each["required"] or rng.random() < 0.3]
    results = [f"{name}r{i}" for i in range(len(op["results"]) or rng.randint(1, 4))]
    arguments = ", ".join(f"{each['name']}={_argument(rng, each, images)}" for each in given)
    start = f"{source}{way} | " * is_piped
    return [*lines, f"{', '.join(results)} = {start}{op['name']}({arguments})"], results


def schema_graph(ops, seed):
    """A graph with each of the operators, made from nothing but their schemas."""
    rng = random.Random(seed)
    type, channels = rng.choice(["u8", "u8", "u16", "f32"]), rng.choice([1, 3, 4])
    a = cloom.Image(noise(SCHEMA_SIZE, channels, type))
    lines, known, outputs = ["start = sobel_magnitude(border=reflect)"], ["in", "start"], []
    for op in ops:
        for _ in range(5000):
            added, results = _attempt(rng, op, f"t{len(lines)}", known)
            try:
                result = cloom.Pipeline("\n".join(lines + added), inputs=["b"]).named(a, b=a)[results[-1]]
            except cloom.UsageError as error:
                refusal = error
                continue
            break
        else:
            raise refusal
        lines += added
        outputs += results
        if result.shape[:2] == a.shape[:2]:
            known.append(results[-1])
    return Graph("\n".join(lines), type, channels, outputs)
