import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from samples import noise, picture

import cloom

pytestmark = pytest.mark.parity


def grainy(size, channels):
    return cv2.add(picture(size, channels), noise(size, channels) // 12)


@meets("nl_means", type="u8")
@pytest.mark.parametrize("options", [(3, 7, 21), (25, 7, 21), (10, 3, 5), (40, 11, 9)], ids=str)
def test_gray(options):
    for size in [(1, 1), (5, 3), (131, 70)]:
        image = grainy(size, 1)
        check(
            "nl_means",
            cloom.nl_means(image, *options),
            cv2.fastNlMeansDenoising(image, None, *options),
            channels=1,
        )


@pytest.mark.parametrize("channels", [3, 4])
def test_colour(channels):
    image = grainy((131, 70), channels)
    expected = image.copy()
    expected[..., 2::-1] = cv2.fastNlMeansDenoisingColored(image[..., 2::-1].copy(), None, 10, 15)
    result = np.asarray(cloom.nl_means(image, 10, h_color=15))
    check("nl_means", result, expected, channels=channels)
    assert np.array_equal(result[..., 3:], image[..., 3:])
