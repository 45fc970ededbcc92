"""NumPy's transforms in double precision, in cloom's layouts."""

import numpy as np


def signal(shape, type="f32", seed=0):
    """It has no mean, whose one large frequency would hide the errors of the others."""
    return np.random.default_rng([seed, *shape]).standard_normal(shape).astype(f"f{int(type[1:]) // 8}")


def as_complex(pairs):
    pairs = np.asarray(pairs, np.float64)
    return pairs[..., 0] + 1j * pairs[..., 1]


def as_pairs(spectrum, dtype):
    return np.stack([spectrum.real, spectrum.imag], -1).astype(dtype)


def rms_error(result, expected):
    """Relative to the expected result's own root mean square."""
    result = as_complex(result) if np.iscomplexobj(expected) else np.asarray(result, np.float64)
    assert result.shape == expected.shape
    return np.linalg.norm((result - expected).ravel()) / np.linalg.norm(expected.ravel())


def needs_chirp(length):
    for prime in (2, 3, 5, 7, 11, 13):
        while length % prime == 0:
            length //= prime
    return length > 1


def allowed_error(type, *lengths):
    return (2e-6 if any(map(needs_chirp, lengths)) else 1e-6) * (1 if type == "f32" else 2e-9)


def cosine_basis(length):
    k, j = np.mgrid[:length, :length]
    return np.sqrt(np.where(k == 0, 1, 2) / length) * np.cos(
        np.pi * (k * (2 * j + 1) % (4 * length)) / (2 * length)
    )
