"""Times this build beside another build of cloom, on the suite's rows and the vision rows.

Each build runs in a process of its own, and the two take turns. A ratio over 1 means that this one is faster.
"""

import argparse
import multiprocessing
import statistics
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from timing import ROOT, Work, median_ratio, microseconds

PAIRS = 31


def jobs(sizes: list[str], texts: list[str]) -> dict[str, Callable[[], Work]]:
    """What prepares each row. The modules come late, so that `sys.path` decides which cloom they get."""
    from rows import Row, Scene
    from vision_rows import Street

    import cloom
    from vision import ours

    def prepared(scene: Scene, row: Row) -> Work:
        pipeline = cloom.Pipeline(row.text)
        first, *rest = map(cloom.Image, scene.arrays(row))
        named = dict(zip(row.inputs[1:], rest, strict=True))
        return lambda: cloom.evaluate(pipeline(first, **named))

    found: dict[str, Callable[[], Work]] = {}
    for size in sizes:
        scene = Scene(*map(int, size.split("x")))
        for row in scene.rows() + [Row(text, text, text, ("gray",)) for text in texts]:
            found[f"{size} {row.title}"] = partial(prepared, scene, row)
    return found | {f"vision {row.title}": partial(ours, row) for row in Street(1920, 1080).vision_rows()}


def serve(build: Path, sizes: list[str], texts: list[str], pipe: Connection) -> None:
    sys.path.insert(0, str(build / "python"))
    import cloom

    rows = jobs(sizes, texts)
    pipe.send((cloom.Device().name, list(rows)))
    while title := pipe.recv():
        work = rows[title]()
        pipe.send(microseconds(work))
        while pipe.recv():
            pipe.send(microseconds(work))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's folder")
    parser.add_argument("words", nargs="*", help="only the rows whose titles hold one of these")
    parser.add_argument("--size", action="append", metavar="WxH")
    parser.add_argument("--text", action="append", default=[], help="a further pipeline, on a gray picture")
    options, context = parser.parse_args(), multiprocessing.get_context("spawn")
    pipes = []
    for build in (ROOT / "build", options.other):
        near, far = context.Pipe()
        arguments = build, options.size or ["1920x1080"], options.text, far
        context.Process(target=serve, args=arguments, daemon=True).start()
        far.close()
        pipes.append(near)

    def ask(message: object) -> list[float]:
        answers = []
        for pipe in pipes:
            pipe.send(message)
            answers.append(pipe.recv())
        return answers

    (device, titles), _ = (pipe.recv() for pipe in pipes)
    print(f"On {device}, in microseconds: this build, the other, and their ratio")
    ratios: dict[str, list[float]] = {}
    for title in titles:
        if options.words and not any(word in title for word in options.words):
            continue
        is_slow = max(ask(title)) > 100_000
        mine, other = map(list, zip(*(ask(True) for _ in range(5 if is_slow else PAIRS)), strict=True))
        for pipe in pipes:
            pipe.send(False)
        ratios.setdefault(title.split()[0], []).append(ratio := median_ratio(mine, other))
        print(
            f"{title:46}{statistics.median(mine):10.0f}{statistics.median(other):10.0f}{ratio:7.2f}",
            flush=True,
        )
    for kind, each in ratios.items():
        print(f"Geometric mean, {kind}: {statistics.geometric_mean(each):.3f}")
    for pipe in pipes:
        pipe.send("")


if __name__ == "__main__":
    main()
