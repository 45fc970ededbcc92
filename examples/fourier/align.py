"""Finds how far one photo is shifted from another, and moves it back. Usage: align.py FIRST SECOND RESULT

phase_correlate finds the shift to within about a third of a pixel. Two matrix products then evaluate the
correlation on a fine grid around that shift, which gives it to a few hundredths.
"""

import sys

import numpy
from numpy.typing import NDArray

import cloom

STEPS = numpy.linspace(-1, 1, 201)


def interpolation(length: int, places: NDArray[numpy.float64]) -> NDArray[numpy.float32]:
    """A row for each place, with the weight of each sample of a line that repeats."""
    distance = (numpy.arange(length) - places[:, None] + length / 2) % length - length / 2
    # A Gaussian also smooths away the highest frequencies, which hold mostly noise.
    return numpy.exp(-(distance**2) / (2 * 1.5**2)).astype(numpy.float32)


def find_shift(first: cloom.Image, second: cloom.Image) -> tuple[float, float]:
    height, width = first.shape[:2]
    window = cloom.create_hanning_window((width, height))
    a, b = (cloom.convert(cloom.gray(photo), "f32") * window for photo in (first, second))
    x, y, _ = numpy.asarray(cloom.phase_correlate(a, b))[0]

    product = cloom.mul_spectrums(cloom.dft(b, output="half"), cloom.dft(a, output="half"), conj=True)
    phases = product / (cloom.magnitude(*cloom.split(product)) + 1e-6)
    surface = cloom.idft(phases, output="real", width=width)
    fine = interpolation(height, y + STEPS) @ surface @ interpolation(width, x + STEPS).T
    column, row = numpy.asarray(cloom.min_max_loc(fine)[3])
    return x + STEPS[column], y + STEPS[row]


def main(first_file: str, second_file: str, result: str) -> None:
    first, second = cloom.load(first_file), cloom.load(second_file)
    x, y = find_shift(first, second)
    print(f"{x:.2f} {y:.2f}")
    cloom.save(cloom.warp_affine(second, [[1, 0, -x], [0, 1, -y]], first.shape[1::-1]), result)


if __name__ == "__main__":
    main(*sys.argv[1:])
