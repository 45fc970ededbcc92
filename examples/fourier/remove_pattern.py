"""Removes stripes or a printer's screen from a gray picture. Usage: remove_pattern.py PICTURE RESULT

A pattern that repeats is a few bright spots in the spectrum. This finds the spots and darkens them.
"""

import sys

import cloom

# A spot is so many times as strong as the frequencies around it.
CONTRAST = 8
# The picture's own large shapes are bright too, so the frequencies near zero are left alone.
KEEP = cloom.Operator.from_source("""
/// 0 at a spot that lies far enough from the zero frequency, and else 1.
/// @param contrast
OP float keep(float strength, float usual, float contrast, Position p) {
    const float u = (float)min(p.x, p.width - p.x) / p.width, v = (float)min(p.y, p.height - p.y) / p.height;
    return strength < contrast * usual || u * u + v * v < 0.04f * 0.04f;
}""")


def main(picture: str, result: str) -> None:
    gray = cloom.gray(cloom.load(picture))
    spectrum = cloom.dft(cloom.convert(gray, "f32"))
    strength = cloom.magnitude(*cloom.split(spectrum))
    # A mean of logarithms is hardly raised by the spots themselves. A spectrum wraps around at its edges.
    usual = cloom.exp(cloom.box_blur(cloom.log(strength + 1), 31, border="wrap"))
    mask = cloom.erode(KEEP(strength, usual, CONTRAST), 3, border="wrap")
    cleaned = cloom.idft(spectrum * mask, scale=True, output="real")
    cloom.save(cloom.convert(cleaned, gray.dtype), result)


if __name__ == "__main__":
    main(*sys.argv[1:])
