"""Checks each row's pixels, then times cloom beside its peers and a copy of the bytes that must move."""

import argparse
import json
import os
import statistics
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import cv2
import numpy
from opencv_rows import Mat, UMat
from peer import Job, Peer
from rows import Pixels, Row, Scene
from timing import Work, compare, fastest, in_turn

import cloom

CORES = os.cpu_count() or 1
THREADS = ThreadPoolExecutor(CORES)


@dataclass
class Figures:
    title: str
    is_chain: bool
    microseconds: dict[str, float]
    # The other side's time over cloom's. "peer" is the faster of NPP and OpenCV.
    ratios: dict[str, float]
    with_transfers: dict[str, float] = field(default_factory=dict)
    # The share of a peer's samples that are near OpenCV's, to show that it does the same job.
    agreement: dict[str, float] = field(default_factory=dict)


def need_opencv_on(device: cloom.Device) -> None:
    if device.type != "cpu" and (
        not cv2.ocl.useOpenCL() or cv2.ocl.Device.getDefault().name() not in device.name
    ):
        sys.exit(f"OpenCV does not use {device.name}; 'cloom doctor' says why")


def peers_on(device: cloom.Device, scene: Scene) -> list[Peer]:
    if device.type == "cpu":
        from halide_rows import Halide

        return [Mat(scene), Halide(scene)]
    need_opencv_on(device)
    if "NVIDIA" not in device.vendor:
        return [UMat(scene)]
    from npp_rows import Npp

    return [Npp(scene), UMat(scene)]


def copy_of(count: int, peer: Peer) -> Work:
    """Reads half of so many bytes and writes the other half."""
    source, target = (peer.put(numpy.ones((CORES, count // 2 // CORES), numpy.uint8)) for _ in range(2))
    if isinstance(source, numpy.ndarray):
        return lambda: list(THREADS.map(numpy.copyto, target, source))
    if isinstance(source, cv2.UMat):
        return peer.work([partial(peer.refill, target, source)])  # type: ignore[arg-type]
    return peer.work([partial(target.data.copy_from_device_async, source.data, source.nbytes)])


def reference(scene: Scene, row: Row) -> Pixels:
    cv2.ipp.setUseIPP(False)
    job = Mat(scene).job(row)
    assert job is not None
    Mat(scene).work(job.ways[0])()
    cv2.ipp.setUseIPP(True)
    return numpy.asarray(job.output)


def profiled(results: Callable[[], Iterable[cloom.Image]], rounds: int = 31) -> list[float]:
    """The median time of each kernel and host step behind the results."""
    runs = [[step.microseconds for step in cloom.profile(*results())] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def share_near(pixels: Pixels, expected: Pixels, within: float) -> float:
    apart = cv2.absdiff(pixels.reshape(expected.shape), expected)
    return 1 - int(numpy.count_nonzero(apart > within)) / apart.size


def with_transfers(peer: Peer, job: Job, work: Work, arrays: list[Pixels]) -> Work:
    target = peer.get(job.output)
    uploads: list[Work] = [partial(peer.refill, *each) for each in zip(job.inputs, arrays, strict=True)]
    return peer.work([*uploads, work, partial(peer.get, job.output, target)])


def measure(scene: Scene, row: Row, peers: list[Peer], transfers: bool) -> Figures:
    pipeline, arrays, expected = cloom.Pipeline(row.text), scene.arrays(row), reference(scene, row)
    named = dict(zip(row.inputs[1:], arrays[1:], strict=True))
    first, rest = cloom.Image(arrays[0]), {name: cloom.Image(array) for name, array in named.items()}
    result = numpy.asarray(pipeline(first, **rest))
    if share_near(result, expected, row.within) < 1 - row.share:
        sys.exit(f"{row.title}: cloom's pixels are not OpenCV's")

    works = {"copy": copy_of(sum(array.nbytes for array in [*arrays, result]), peers[0])}
    moved: dict[str, Work] = {"cloom": lambda: pipeline(arrays[0], out=result, **named)}
    agreement = {}
    for peer in peers:
        if job := peer.job(row):
            peer.work(job.ways[0])()
            agreement[peer.name] = share_near(
                peer.get(job.output), expected, 8 if result.itemsize == 1 else 0.1
            )
            works[peer.name] = fastest([peer.work(way) for way in job.ways])
            if transfers and peer.name != "Halide":
                moved[peer.name] = with_transfers(peer, job, works[peer.name], arrays)

    pairs = {
        name: compare(lambda: cloom.evaluate(pipeline(first, **rest)), work, 31)
        for name, work in works.items()
    }
    medians = {name: each.theirs_us for name, each in pairs.items()}
    pairs["peer"] = pairs[min(set(agreement) - {"Halide"}, key=medians.__getitem__)]
    medians |= {"cloom": pairs["peer"].ours_us, "kernels": sum(profiled(lambda: [pipeline(first, **rest)]))}
    ratios: dict[str, float] = {
        name: pairs[name].ratio for name in ("peer", "copy", "Halide") if name in pairs
    }
    slower = {name: statistics.median(each) for name, each in in_turn(moved, 7).items()} if transfers else {}
    return Figures(row.title, row.is_chain, medians, ratios, slower, agreement)


def print_table(heads: list[str], lines: list[list[str]]) -> None:
    for cells in (heads, ["---"] + ["--:"] * (len(heads) - 1), *lines):
        print(f"| {cells[0]:25} | " + " | ".join(f"{cell:>9}" for cell in cells[1:]) + " |")
    print(flush=True)


def cells(figures: dict[str, float], names: list[str], form: str) -> list[str]:
    return [format(figures[name], form) if name in figures else "" for name in names]


def report(rows: list[Figures], peers: list[str]) -> None:
    names, ratios = (
        ["cloom", "kernels", "copy", *peers],
        [each for each in ("peer", "copy", "Halide") if each != "Halide" or each in peers],
    )
    print_table(
        ["us, on the device", *names, *(f"{each} / cloom" for each in ratios)],
        [
            [row.title, *cells(row.microseconds, names, ".0f"), *cells(row.ratios, ratios, ".2f")]
            for row in rows
        ],
    )
    for kind, is_chain in (("single operators", False), ("chains", True)):
        if ratios_of_kind := [row.ratios["peer"] for row in rows if row.is_chain == is_chain]:
            print(f"Geometric mean of {kind}: {statistics.geometric_mean(ratios_of_kind):.2f}x")
    if moved := list(dict.fromkeys(name for row in rows for name in row.with_transfers)):
        print()
        print_table(
            ["us, with transfers", *moved],
            [[row.title, *cells(row.with_transfers, moved, ".0f")] for row in rows],
        )
    for row in rows:
        for name, share in row.agreement.items():
            if share < 0.99:
                print(f"{row.title}: {name} is near Mat on {share:.0%} of the samples")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="such as edges; all unless you say")
    parser.add_argument("--size", action="append", metavar="WxH")
    parser.add_argument("--no-transfers", action="store_true")
    parser.add_argument("--json", type=Path, help="also write the figures there, for chart.py")
    options, device = parser.parse_args(), cloom.Device()
    cv2.setNumThreads(CORES)
    everything = {}
    for size in options.size or [
        "3840x2160" if device.type == "cpu" else "7680x4320",
        "1920x1080",
        "1280x720",
    ]:
        scene = Scene(*map(int, size.split("x")))
        peers = peers_on(device, scene)
        print(f"\n{size}, on {device.name}, beside OpenCV {cv2.__version__}\n", flush=True)
        chosen = [row for row in scene.rows() if row.name in options.rows or not options.rows]
        rows = [measure(scene, row, peers, not options.no_transfers) for row in chosen]
        report(rows, [peer.name for peer in peers])
        everything[size] = [asdict(row) for row in rows]
    if options.json:
        options.json.write_text(json.dumps({"device": device.name, "sizes": everything}))


if __name__ == "__main__":
    main()
