"""Camera frames, and tensors."""

import itertools

import cv2
import numpy as np
import pytest
from bounds import Together, bound_of, words_of
from declarations import meets
from reference import assert_same
from samples import SCHEDULES, cover, noise, picture, white

import cloom

pytestmark = pytest.mark.parity

# The channels and the rows, for each two of the picture's, in OpenCV's array.
FORMATS = {"nv12": (1, 3), "nv21": (1, 3), "i420": (1, 3), "yv12": (1, 3), "yuyv": (2, 2), "uyvy": (2, 2)}
EVEN_SIZES = [(2, 2), (36, 22), (130, 70), (254, 2), (2054, 4)]


@meets("from_yuv", "to_yuv", type="u8")
@cover(format=list(FORMATS))
def test_frames_as_opencv_converts_them(format):
    channels, rows = FORMATS[format]
    with Together() as check:
        for width, height in EVEN_SIZES:
            frame = noise((width, height * rows // 2), channels)
            rgb = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{format.upper()}"))
            check("from_yuv", cloom.from_yuv(frame, format), rgb)
            check("from_yuv", cloom.from_yuv(frame.ravel(), format, size=[width, height]), rgb)
            expected = cv2.cvtColor(
                rgb, getattr(cv2, f"COLOR_RGB2YUV_{format.upper()}", cv2.COLOR_RGB2YUV_I420)
            )
            if format.startswith("nv"):
                planes = expected[height:].reshape(2, -1)[:: 1 if format == "nv12" else -1]
                expected[height:] = planes.T.reshape(-1, width)
            check("to_yuv", cloom.to_yuv(rgb, format), expected, format=format)


def packed(y, u, v, format):
    """The planes as one array, in the shape that OpenCV has for a frame."""
    if format in ("yuyv", "uyvy"):
        return np.dstack([y, np.dstack([u, v]).reshape(y.shape)][:: 1 if format == "yuyv" else -1])
    pair = [v, u] if format in ("nv21", "yv12") else [u, v]
    return np.vstack([y, np.stack(pair, -1 if format.startswith("nv") else 0).reshape(-1, y.shape[1])])


@meets("to_yuv", "to_yuv_planes", "from_yuv", "from_yuv_planes", type="u8")
@cover(
    format=words_of("to_yuv", "format"),
    matrix_and_range=list(itertools.product(words_of("to_yuv", "matrix"), words_of("to_yuv", "range"))),
    schedule=[None],
)
def test_each_format_matrix_and_range_is_within_1_of_its_definition(format, matrix, range):
    red, blue = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    spans, zero = ([219, 224, 224], [16, 128, 128]) if range == "limited" else ([255] * 3, [0, 128, 128])
    forward = (
        np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])
        * np.c_[spans]
        / 255
    )
    across, down = {"i444": (1, 1), "i422": (2, 1), "yuyv": (2, 1), "uyvy": (2, 1)}.get(format, (2, 2))
    # The pixels that share their chroma have one colour, so it does not matter where the chroma is taken.
    rgb = noise((37, 23), 3).repeat(down, 0).repeat(across, 1)
    y, u, v = planes = [np.asarray(each) for each in cloom.to_yuv_planes(rgb, format, matrix, range)]
    yuv = np.dstack([y, np.dstack([u, v]).repeat(down, 0).repeat(across, 1)])
    assert np.abs(yuv - (rgb @ forward.T + zero)).max() <= 1
    frame = packed(*planes, format)
    assert_same(cloom.to_yuv(rgb, format, matrix, range), frame)
    for back in (
        cloom.from_yuv_planes(*planes, 1, matrix, range),
        cloom.from_yuv(frame, format, matrix, range),
    ):
        assert np.abs(np.asarray(back) - np.clip((yuv - zero) @ np.linalg.inv(forward).T, 0, 255)).max() <= 1


@pytest.mark.parity
@pytest.mark.parametrize("size", [(2, 2), (22, 2), (2, 6), (1046, 4)])
def test_planes_of_even_sides_are_those_of_the_frame_that_is_one_pixel_smaller(size):
    rgb = noise(size, 3)
    even, odd = (cloom.to_yuv_planes(each, "nv21") for each in (rgb, rgb[:, :-1]))
    assert_same(np.asarray(even[0])[:, :-1], np.asarray(odd[0]))
    for plane in (1, 2):
        assert_same(even[plane], np.asarray(odd[plane]))


@pytest.mark.parametrize(
    ("matrix", "range", "rgb"), [("bt709", "limited", (191, 76, 39)), ("bt601", "full", (173, 73, 50))]
)
def test_a_known_colour(matrix, range, rgb):
    frame = np.uint8([[100, 100], [100, 100], [100, 180]])
    assert np.abs(np.asarray(cloom.from_yuv(frame, "nv12", matrix, range)) - np.array(rgb)).max() <= 1


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_conversion_fuses_with_what_follows():
    frame = noise((130, 105))
    preview = cloom.Pipeline("from_yuv(nv21) | cvt_color(rgb2rgba) | laplacian")(frame)
    assert len(cloom.explain(preview)) == 1
    assert_same(preview, cv2.Laplacian(cv2.cvtColor(frame, cv2.COLOR_YUV2RGBA_NV21), -1))


def by_hand(rgb, size, box, pad):
    """A letterboxed crop in levels, and its transform."""
    x, y, width, height = box
    margin = 64
    padded = cv2.copyMakeBorder(rgb, *[margin] * 4, cv2.BORDER_CONSTANT, value=[pad] * 4)
    zoom = min(size[0] / width, size[1] / height)
    w, h = round(width * zoom), round(height * zoom)
    left, top = (size[0] - w) // 2, (size[1] - h) // 2
    canvas = np.full((size[1], size[0], 3), pad, np.uint8)
    canvas[top : top + h, left : left + w] = cv2.resize(
        padded[margin + y :, margin + x :][:height, :width], (w, h)
    )
    return canvas, [width / w, height / h, x - left * width / w, y - top * height / h]


@meets("to_tensor", "tensor_transform", type="u8")
@cover(
    target=["f32", "f16", "i8"],
    layout=["nchw", "nhwc"],
    boxes=[None, [[3, 5, 40, 17], [100, 50, 60, 61], [-4, 0, 9, 9], [7, 7, 1, 1]]],
)
def test_a_tensor_from_a_camera_frame_is_one_kernel(target, layout, boxes):
    frame = np.vstack([noise((130, 70)), picture((130, 35))])
    rgb = cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12)
    mean, std, size = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225]), (48, 40)
    quantum = {"quantum": 0.03, "zero_point": -3} if target == "i8" else {}
    tensor = cloom.to_tensor(
        cloom.from_yuv(frame, "nv12"),
        size,
        boxes,
        True,
        list(mean),
        list(std),
        layout,
        target,
        114,
        **quantum,
    )
    assert len(cloom.explain(tensor)) == 1
    levels, transforms = zip(
        *(by_hand(rgb, size, box, 114) for box in boxes or [(0, 0, 130, 70)]), strict=True
    )
    result = np.asarray(tensor)
    assert result.dtype.itemsize * 8 == int(target[1:])
    result = result.transpose(0, 2, 3, 1) if layout == "nchw" else result
    values = (result + 3.0) * 0.03 if target == "i8" else result.astype(float)
    rounding = {"f32": 1e-5, "f16": 1e-3, "i8": 0.015}[target]
    bound = bound_of("to_tensor")
    assert np.all(
        np.abs(values - (np.stack(levels) / 255 - mean) / std) <= bound["within"] / 255 / std + rounding
    )
    assert np.allclose(cloom.tensor_transform(rgb, size, boxes), transforms)


@meets("to_tensor", "tensor_transform")
@cover(type_and_target=[("u16", "u8"), ("f16", "f16"), ("f32", "f32")], channels=[1, 3, 4], schedule=[None])
def test_a_tensor_of_a_deeper_picture(type, target, channels):
    photo = picture((131, 70), channels, type)
    expected = cv2.resize(np.float32(photo), (48, 40)).reshape(1, 40, 48, channels) / white(photo.dtype)
    result = np.asarray(cloom.to_tensor(photo, [48, 40], letterbox=False, layout="nhwc", type=target))
    rounding = {"u8": 0.5 / 255, "f16": 1e-3, "f32": 0}[target]
    np.testing.assert_allclose(result / white(result.dtype), expected, rtol=0, atol=rounding + 1e-5)
    assert np.allclose(cloom.tensor_transform(photo, [48, 40], letterbox=False), [[131 / 48, 70 / 40, 0, 0]])


def test_a_stretched_tensor_is_opencvs_blob():
    photo = noise((131, 70), 3).copy()
    blob = cv2.dnn.blobFromImage(photo, 1 / 255, (48, 40))
    assert np.abs(np.asarray(cloom.to_tensor(photo, [48, 40], letterbox=False)) - blob).max() <= 1 / 255


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gray | from_yuv(nv12)", "needs an even width"),
        ("resize(4, 4) | from_yuv(yuyv)", "an array of 2 channels"),
        ("gray | from_yuv(nv12, size=[4, 4])", "one row of 24 bytes"),
        ("to_yuv", "planes may have any size"),
        ("to_tensor(8, [[1, 2, 0, 4]])", "a box is"),
        ("to_tensor(8, std=[1, 0, 1])", "std cannot be 0"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(cloom.UsageError, match=message):
        cloom.Pipeline(text)(noise((37, 24), 3))
