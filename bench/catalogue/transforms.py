"""Rows of Fourier transforms and matrix products. bench/transforms.py has their specialised peers."""

import math

import cv2

from .row import Row


def transform_rows(width: int, height: int) -> list[Row]:
    # A complex transform takes 5 log2(n) operations a point, and a real one half of that.
    real = 2.5 * math.log2(width * height)
    return [
        Row("dft(output=packed)", "G", lambda cv, s, x: cv.dft(s, flags=cv2.DFT_REAL_OUTPUT), real, 2),
        Row("dft", "G", lambda cv, s, x: cv.dft(s, flags=cv2.DFT_COMPLEX_OUTPUT), real / 2, 2),
        Row("idft(output=real)", "G", lambda cv, s, x: cv.idft(s, flags=cv2.DFT_REAL_OUTPUT), real, 2),
        Row("dct", "G", lambda cv, s, x: cv.dct(s), real, 2),
        Row("idct", "G", lambda cv, s, x: cv.idct(s), real, 2),
        Row("mul_spectrums(other)", "G", lambda cv, s, x: cv.mulSpectrums(s, x.other, 0), 3),
        Row("fft_shift", "G", None),
        Row(
            f"create_hanning_window([{width}, {height}])",
            "G",
            lambda cv, s, x: cv.createHanningWindow((width, height), cv2.CV_32F),
        ),
        Row(
            "phase_correlate(other)", "G", lambda cv, s, x: cv.phaseCorrelate(s, x.other), 3 * real, 7, False
        ),
        Row("wiener_deconvolve(patch)", "g", None, 3 * real, 6),
        Row(
            "gemm(other, transpose_b=true)",
            "G",
            lambda cv, s, x: cv.gemm(s, x.other, 1, None, 0, flags=cv2.GEMM_2_T),
            2 * height,
        ),
        Row("t = transpose; in | matmul(t)", "G", None, 2 * height),
    ]
