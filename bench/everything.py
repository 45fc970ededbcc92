"""Times every operator, and twenty chains, beside OpenCV, NPP and a floor. The worst rows come first."""

import argparse
import json
import os
import re
import statistics
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy
from catalogue.chains import chain_rows
from catalogue.neighbours import drawing_rows, geometry_rows, layout_rows, window_rows
from catalogue.points import point_rows, statistics_rows
from catalogue.recorder import Recorder
from catalogue.row import LAYOUTS, Inputs, Row, Theirs
from catalogue.transforms import transform_rows
from opencv_rows import Mat, UMat
from rows import Pixels, Scene
from suite import CORES, copy_of, need_opencv_on, profiled
from timing import ROOT, Work, compare, in_turn, microseconds

import cloom

PHOTO = Path(os.environ.get("CLOOM_TEST_DATA", ROOT.parent / "shared/data"), "photos/ashim_dsilva_6mp.jpg")
SLOW_US = 10000


@dataclass
class Figures:
    title: str
    is_chain: bool
    ours_us: float
    kernels_us: list[float]
    theirs_us: float | None
    ratio: float | None
    npp_us: float | None
    npp_ratio: float | None
    floor_us: float
    formula: str


def median_time(work: Work, rounds: int = 31) -> float:
    return statistics.median(in_turn({0: work}, rounds)[0])


def rounds_for(works: list[Work], most: int) -> int:
    return min(most, 5) if max(microseconds(work, wakes=False) for work in works) > SLOW_US else most


class Floor:
    """The least time for a row, from what the device is measured to do."""

    TURNS = 64
    ARITHMETIC = f"""OP float turns(float v) {{ float a = v, b = v + 1, c = v + 2, d = v + 3;
        {"a = a * v + b; b = b * v + c; c = c * v + d; d = d * v + v; " * TURNS} return a + b + c + d; }}"""

    def __init__(self, peer: Mat) -> None:
        self.peer = peer
        self.copies: dict[int, float] = {}
        pixel, image = (cloom.Image(numpy.zeros(shape, numpy.float32)) for shape in ((1, 1), (2048, 2048)))
        turns = cloom.Operator.from_source(self.ARITHMETIC)
        self.empty_copy_us = median_time(copy_of(2 * CORES, peer))
        self.launch_us = median_time(lambda: cloom.evaluate(cloom.negate(pixel)))
        self.operations_per_us = 8 * self.TURNS * 2048**2 / median_time(lambda: cloom.evaluate(turns(image)))

    def of(self, row: Row, arrays: list[Pixels]) -> tuple[float, str]:
        moved, operations = (
            sum(each.nbytes for each in arrays),
            row.operations * max(each.size for each in arrays),
        )
        if moved not in self.copies:
            self.copies[moved] = median_time(copy_of(moved, self.peer)) - self.empty_copy_us
        least = max(self.copies[moved], operations / self.operations_per_us) + row.passes * self.launch_us
        return least, f"max({moved / 1e6:.1f} MB, {operations / 1e6:.0f} Mop) + {row.passes} launch"


def rows_for(width: int, height: int) -> tuple[list[Row], list[Row]]:
    singles = [
        *point_rows(),
        *statistics_rows(),
        *window_rows(),
        *geometry_rows(width, height),
        *layout_rows(),
        *drawing_rows(),
        *transform_rows(width, height),
    ]
    return singles, chain_rows()


def as_list(results: Any) -> list[Any]:
    return list(results) if isinstance(results, tuple | list) else [results]


def check_alike(title: str, ours: Pixels, theirs: Pixels) -> None:
    ours, theirs = ours.ravel()[::37], theirs.reshape(ours.size)[::37]
    within = 3 if ours.dtype.kind != "f" else 0.01 * numpy.abs(theirs).max()
    if numpy.mean(numpy.abs(ours.astype(float) - theirs) <= within) < 0.98:
        sys.exit(f"{title}: cloom and OpenCV do not do the same job")


def in_opencv(calls: Theirs, peer: Mat, first: Pixels, named: dict[str, Pixels]) -> tuple[list[Any], Work]:
    recorder = Recorder(peer)
    others = SimpleNamespace(**{name: peer.put(array.copy()) for name, array in named.items()})
    return as_list(calls(recorder, peer.put(first.copy()), others)), peer.work(recorder.calls)


def in_npp(text: str, first: Pixels, named: dict[str, Pixels], result: Pixels) -> dict[str, Work]:
    if "NVIDIA" not in cloom.Device().vendor:
        return {}
    from catalogue.npp_calls import NppCalls
    from npp_rows import Npp

    calls = NppCalls(first, named, result).of(text)
    return {"NPP": Npp(Scene(64, 64)).work(calls)} if calls else {}


def measure(row: Row, is_chain: bool, inputs: Inputs, floor: Floor, pairs: int) -> Figures:
    title, arrays = row.title(inputs), row.named(inputs)
    pipeline, first = cloom.Pipeline(row.text), cloom.Image(inputs.first)
    named = {name: cloom.Image(array) for name, array in arrays.items()}
    results = [numpy.asarray(each) for each in as_list(pipeline(first, **named))]
    works: dict[str, Work] = {}

    def in_cloom() -> None:
        cloom.evaluate(*as_list(pipeline(first, **named)))

    if row.theirs:
        # `Mat` is the reference, and `UMat` does not always give its results.
        if row.is_alike:
            outputs, _ = in_opencv(row.theirs, Mat(floor.peer.scene), inputs.first, arrays)
            for ours, output in zip(results, outputs, strict=True):
                check_alike(title, ours, output)
        _, works["peer"] = in_opencv(row.theirs, floor.peer, inputs.first, arrays)
    works |= in_npp(row.text, inputs.first, arrays, results[0])
    found = {
        name: compare(in_cloom, work, rounds_for([in_cloom, work], pairs)) for name, work in works.items()
    }
    rounds = rounds_for([in_cloom], pairs)
    fastest = min(found.values(), key=lambda each: each.theirs_us, default=None)

    def beside(name: str) -> tuple[float | None, float | None]:
        return (found[name].theirs_us, found[name].ratio) if name in found else (None, None)

    return Figures(
        title,
        is_chain,
        fastest.ours_us if fastest else median_time(in_cloom, rounds),
        profiled(lambda: as_list(pipeline(first, **named)), min(rounds, 5)),
        *beside("peer"),
        *beside("NPP"),
        *floor.of(row, [inputs.first, *arrays.values(), *results]),
    )


def report(rows: list[Figures], peer: str) -> None:
    def worst(row: Figures) -> float:
        return min(filter(None, (row.ratio, row.npp_ratio)), default=row.floor_us / row.ours_us)

    def peer_cell(time: float | None, ratio: float | None) -> str:
        return f"{time:6.0f} ({ratio:5.2f})" if ratio else " " * 14

    print(f"| cloom, us | Kernels | {peer}, us | NPP, us | Over floor | Row | Floor |")
    print("|--:|--:|--:|--:|--:|---|---|")
    for row in sorted(rows, key=worst):
        peers = peer_cell(row.theirs_us, row.ratio), peer_cell(row.npp_us, row.npp_ratio)
        title = row.title.replace("|", "\\|")
        times = f"{row.ours_us:6.0f}", f"{sum(row.kernels_us):6.0f}"
        cells = *times, *peers, f"{row.ours_us / row.floor_us:5.1f}", title, row.formula
        print(f"| {' | '.join(cells)} |")
    kinds = {
        f"single operators against {peer}": [row.ratio for row in rows if not row.is_chain],
        f"chains against {peer}": [row.ratio for row in rows if row.is_chain],
        "single operators against NPP": [row.npp_ratio for row in rows],
    }
    for kind, found in kinds.items():
        if ratios := list(filter(None, found)):
            losses, far = (sum(each < level for each in ratios) for level in (1, 0.6))
            mean = statistics.geometric_mean(ratios)
            print(f"{len(ratios)} rows of {kind}: {mean:.2f}x; {losses} lose, and {far} are under 0.6x")
    over_floor = statistics.median(row.ours_us / row.floor_us for row in rows)
    print(f"The median row takes {over_floor:.1f}x its floor\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the rows' text")
    parser.add_argument("--size", action="append", metavar="WxH")
    parser.add_argument("--shard", default="1/1", metavar="K/N", help="every Nth row, from the Kth on")
    parser.add_argument("--pairs", type=int, default=31)
    parser.add_argument("--photo", type=Path, default=PHOTO)
    parser.add_argument("--json", type=Path, help="also write the figures there")
    options, device = parser.parse_args(), cloom.Device()
    need_opencv_on(device)
    cv2.setNumThreads(CORES)
    shard, shards = map(int, options.shard.split("/"))
    photo = numpy.asarray(cloom.load(options.photo))
    floor = Floor((Mat if device.type == "cpu" else UMat)(Scene(64, 64)))
    sizes = ["1920x1080", "3840x2160"] + ["1280x720", "7680x4320"] * (device.type != "cpu")
    everything = {}
    for size in options.size or sizes:
        width, height = map(int, size.split("x"))
        scaled = cv2.resize(
            photo,
            (width, height),
            interpolation=cv2.INTER_AREA if width < photo.shape[1] else cv2.INTER_CUBIC,
        )
        inputs = {letter: Inputs(scaled, layout) for letter, layout in LAYOUTS.items()}
        singles, chains = rows_for(width, height)
        jobs = [
            (row, row in chains, inputs[letter])
            for row in singles + chains
            for letter in row.layouts
            if re.search(options.pattern, row.text)
        ]
        print(f"{size}, on {device.name}, beside OpenCV {cv2.__version__}")
        print(
            f"Launch: {floor.launch_us:.0f} us; arithmetic: {floor.operations_per_us / 1000:.0f} Gop/s\n",
            flush=True,
        )
        rows = [measure(*job, floor, options.pairs) for job in jobs[shard - 1 :: shards]]
        report(rows, floor.peer.name)
        everything[size] = [asdict(row) for row in rows]
    if options.json:
        options.json.write_text(json.dumps({"device": device.name, "sizes": everything}))


if __name__ == "__main__":
    main()
