"""Undoes a known blur from a camera that moved. Usage: deblur.py PHOTO RESULT LENGTH DEGREES"""

import sys

import numpy

import cloom


def motion_blur(length: float, degrees: float) -> cloom.Image:
    """What one bright pixel becomes: a line of that length, turned anticlockwise from the horizontal."""
    reach = int(length // 2) + 1
    y, x = numpy.mgrid[-reach : reach + 1, -reach : reach + 1]
    cosine, sine = numpy.cos(numpy.radians(degrees)), numpy.sin(numpy.radians(degrees))
    along, aside = abs(x * cosine - y * sine), abs(x * sine + y * cosine)
    line = numpy.clip(length / 2 + 0.5 - along, 0, 1) * numpy.clip(1 - aside, 0, 1)
    return cloom.Image(line.astype(numpy.float32))


def main(photo: str, result: str, length: str, degrees: str) -> None:
    psf = motion_blur(float(length), float(degrees))
    # A noisy photo needs a larger nsr, which leaves it less sharp.
    cloom.save(cloom.wiener_deconvolve(cloom.load(photo), psf, nsr=0.003), result)


if __name__ == "__main__":
    main(*sys.argv[1:])
