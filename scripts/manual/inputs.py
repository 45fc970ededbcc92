"""The files that the manual asks its reader to bring. These stand-ins are made from one photo."""

import shutil
from pathlib import Path
from typing import Any

import cv2
import numpy
import onnx
from job_inputs import detector, photographed, printed_page, touching_coins

import cloom

cv: Any = cv2
ROOT = Path(__file__).resolve().parents[2]


def moved(photo: Any, dx: float, dy: float, degrees: float = 0, scale: float = 1) -> Any:
    height, width = photo.shape[:2]
    matrix = cv.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    matrix[:, 2] += dx, dy
    return cv.warpAffine(photo, matrix, (width, height), borderMode=cv.BORDER_REFLECT)


def views_of(photo: Any) -> list[Any]:
    """What a camera sees of it when it turns to the left, looks ahead, and turns to the right."""
    height, width = photo.shape[:2]
    size = (width // 2, height * 3 // 4)
    wall, view = (
        numpy.array([[width, 0, w / 2], [0, width, h / 2], [0, 0, 1]]) for w, h in ((width, height), size)
    )
    turns = [cv.Rodrigues(numpy.array([0, angle, 0]))[0] for angle in (0.2, 0.0, -0.2)]
    return [cv.warpPerspective(photo, view @ turn @ numpy.linalg.inv(wall), size) for turn in turns]


def save_model(path: Path, text: str, **weights: Any) -> None:
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": 17]> graph {text}')
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in weights.items()
    )
    onnx.save(model, path)


def write_models(folder: Path) -> None:
    """They have the inputs and outputs of real networks, and know only colours."""
    (folder / "labels.txt").write_text("red\ngreen\nblue\ndark\nbright\n")
    colours = numpy.float32([[4, -2, -2, -1, 1], [-2, 4, -2, -1, 1], [-2, -2, 4, -1, 1]])  # type: ignore[arg-type]
    start = "means = GlobalAveragePool(image) row = Flatten(means) scores = MatMul(row, colours)"
    save_model(
        folder / "classifier.onnx",
        f"(float[1, 3, 224, 224] image) => (float[1, 5] scores) {{ {start} }}",
        colours=colours,
    )
    save_model(
        folder / "detr.onnx",
        f"""(float[1, 3, 512, 512] image) => (float[1, 1, 5] logits, float[1, 1, 4] boxes) {{
            {start} logits = Mul(scores, gain) boxes = Identity(middle) }}""",
        colours=colours,
        gain=numpy.full((1, 1, 1), 100, "f4"),
        middle=numpy.full((1, 1, 4), 0.5, "f4"),
    )
    detector(folder).rename(folder / "yolo.onnx")


def write_inputs(folder: Path, source: Path = ROOT / "docs/before.jpg") -> None:
    photo = cv.imread(str(source), cv.IMREAD_COLOR_RGB)
    height, width = photo.shape[:2]
    gray, columns = cv.cvtColor(photo, cv.COLOR_RGB2GRAY), numpy.indices((height, width))
    camera = numpy.array([[500, 0, width / 2], [0, 500, height / 2], [0, 0, 1]])
    bent = cv.undistortPoints(
        numpy.dstack([*columns[::-1]]).reshape(-1, 1, 2).astype("f4"), camera, (-0.3, 0, 0, 0), P=camera
    )
    pictures = {
        "photo.jpg": photo,
        "photos/one.jpg": photo,
        "photos/two.jpg": photo[::2, ::2, ::-1],
        "page.jpg": photographed(printed_page(), 1280, 720),
        "coins.jpg": touching_coins(640, 400)[0],
        "turned.jpg": moved(photo, 20, 10, 15, 0.9),
        "shifted.jpg": moved(photo, 12.3, -7.6),
        "shaken.png": cv.blur(photo, (15, 1)),
        "striped.png": (gray * 0.7 + 38 + 30 * numpy.sin(columns[0] * 0.4 + columns[1] * 0.7)).astype("u1"),
        "wide.jpg": cv.remap(photo, bent.reshape(height, width, 2), None, cv.INTER_LINEAR),
        **dict(zip(("left.jpg", "middle.jpg", "right.jpg"), views_of(photo), strict=True)),
    }
    (folder / "photos").mkdir()
    for name, picture in pictures.items():
        cloom.save(picture, folder / name)
    with cloom.VideoWriter(folder / "clip.mp4") as video:
        for i in range(12):
            video.write(moved(photo, 3 * i, 0, i))
    write_models(folder)
    shutil.copy("/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml", folder)
