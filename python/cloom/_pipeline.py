"""Pipeline text as a Python callable."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._core import Image
from ._images import as_image, device_among
from ._operator import Operator, one_or_several


class Pipeline:
    """Parsed pipeline text, such as "gray | gaussian_blur(5) | sobel_magnitude".

    `inputs` lists the inputs besides `in` that start a chain; one that is only an argument needs no listing.
    `operators` are your own; one hides a built-in of the same name.
    """

    def __init__(self, text: str, *, inputs: Sequence[str] = (), operators: Sequence[Operator] = ()) -> None:
        self._native = _core.Pipeline(text, inputs, [each._native for each in operators])
        self._text = text

    def __repr__(self) -> str:
        return f"cloom.Pipeline({self._text!r})"

    def __call__(self, image: Image | ArrayLike | None = None, /, **inputs: Image | ArrayLike) -> Any:
        """The lazy output, or a tuple if the last step has several results."""
        return one_or_several(self._apply(image, inputs)[0])

    def named(
        self, image: Image | ArrayLike | None = None, /, **inputs: Image | ArrayLike
    ) -> dict[str, Image]:
        """Every result that the text names, lazily."""
        return self._apply(image, inputs)[1]

    def _apply(
        self, image: Image | ArrayLike | None, inputs: dict[str, Image | ArrayLike]
    ) -> tuple[list[Image], dict[str, Image]]:
        given = inputs if image is None else {"in": image, **inputs}
        if inputs or not isinstance(image, Image):
            device = device_among(given.values())
            return self._native.apply({name: as_image(value, device) for name, value in given.items()})
        return self._native.apply({"in": image})
