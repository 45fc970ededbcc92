"""Writes TIFFs from the specification, of kinds that no library's writer offers."""

import struct
import zlib
from pathlib import Path

import numpy as np

PHOTOMETRICS = {"white": 0, "black": 1, "rgb": 2, "palette": 3, "cmyk": 5}
ALPHAS = {"unspecified": 0, "associated": 1, "straight": 2}


def _pack_bits(data):
    runs = (data[i : i + 128] for i in range(0, len(data), 128))
    return b"".join(bytes([len(run) - 1]) + run for run in runs)


def _lzw(data):
    """Each byte is its own code, and the table is cleared before codes would need a tenth bit."""
    codes = [code for i in range(0, len(data), 200) for code in (256, *data[i : i + 200])]
    return _bit_stream(np.array([*codes, 257]), 9)


COMPRESSIONS = {
    "none": (1, bytes),
    "lzw": (5, _lzw),
    "deflate": (8, zlib.compress),
    "packbits": (32773, _pack_bits),
}


def _bit_stream(samples, bits):
    return np.packbits(
        (samples.astype(np.int64).reshape(-1, 1) >> np.arange(bits)[::-1] & 1).astype(np.uint8)
    ).tobytes()


def _row_bytes(row, bits, order):
    if bits % 8:
        return _bit_stream(row, bits)
    return b"".join(int(sample).to_bytes(bits // 8, order) for sample in row.flat)


def _blocks(samples, planar, tile):
    height, width = samples.shape[:2]
    rows, columns = (tile, tile) if tile else (5, width)
    if tile:
        samples = np.pad(samples, [(0, -height % tile), (0, -width % tile), (0, 0)])
    for plane in np.split(samples, samples.shape[2] if planar else 1, axis=2):
        for top in range(0, height, rows):
            yield from (plane[top : top + rows, left : left + columns] for left in range(0, width, columns))


def write_tiff(
    path,
    samples,
    bits,
    photometric,
    alpha=None,
    planar=False,
    tile=0,
    compression="none",
    order="little",
    palette=None,
    more_tags=None,
):
    """`samples` has three axes, and is stored as it is. `more_tags` overrules any tag."""
    height, width, count = samples.shape
    code, compress = COMPRESSIONS[compression]
    blocks = [
        compress(b"".join(_row_bytes(row, bits, order) for row in block))
        for block in _blocks(samples, planar, tile)
    ]
    sizes = [len(block) for block in blocks]
    offsets = list(8 + np.cumsum([0, *sizes[:-1]]))
    shorts = {
        258: [bits] * count,
        259: [code],
        262: [PHOTOMETRICS[photometric]],
        277: [count],
        284: [1 + planar],
    }
    shorts |= {338: [ALPHAS[alpha]]} if alpha else {}
    shorts |= {} if palette is None else {320: list(palette.T.flat)}
    shorts |= more_tags or {}
    longs = {256: [width], 257: [height]}
    longs |= (
        {322: [tile], 323: [tile], 324: offsets, 325: sizes} if tile else {273: offsets, 278: [5], 279: sizes}
    )

    sign = "<" if order == "little" else ">"
    body, entries = b"".join(blocks) + bytes(sum(sizes) % 2), []
    for tag, numbers in sorted((longs | shorts).items()):
        value = struct.pack(f"{sign}{len(numbers)}{'H' if tag in shorts else 'I'}", *numbers)
        if len(value) > 4:
            body, value = body + value, struct.pack(f"{sign}I", 8 + len(body))
        entries.append(struct.pack(f"{sign}HHI4s", tag, 3 if tag in shorts else 4, len(numbers), value))
    header = struct.pack(f"{sign}2sHI", b"II" if order == "little" else b"MM", 42, 8 + len(body))
    Path(path).write_bytes(
        header + body + struct.pack(f"{sign}H", len(entries)) + b"".join(entries) + bytes(4)
    )
    return path
