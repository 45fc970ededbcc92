"""Pipeline text as a Python callable."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._core import Image
from ._images import as_image, device_among
from ._operator import Operator, delivered, one_or_several

_FIRST_FRAME = _core.Results()


def _as_images(image: Image | ArrayLike | None, inputs: dict[str, Image | ArrayLike]) -> dict[str, Image]:
    given = inputs if image is None else {"in": image, **inputs}
    device = device_among(given.values())
    return {name: as_image(value, device) for name, value in given.items()}


class Pipeline:
    """Parsed pipeline text, such as "gray | gaussian_blur(5) | sobel_magnitude".

    `inputs` lists the inputs besides `in` that start a chain; one that is only an argument needs no listing.
    `operators` are your own; one hides a built-in of the same name.
    """

    def __init__(self, text: str, *, inputs: Sequence[str] = (), operators: Sequence[Operator] = ()) -> None:
        self._native = _core.Pipeline(text, inputs, [each._native for each in operators])
        self._text, self._inputs, self._operators = text, tuple(inputs), tuple(operators)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Pipeline, inputs=self._inputs, operators=self._operators), (self._text,)

    def __repr__(self) -> str:
        return f"cloom.Pipeline({self._text!r})"

    def __call__(
        self, image: Image | ArrayLike | None = None, /, *, out: Any = None, **inputs: Image | ArrayLike
    ) -> Any:
        """The lazy output, or a tuple if the last step has several results. Arrays in `out` get them."""
        outputs = self._native.apply_if_plain(image, inputs) or self._apply(image, inputs).outputs
        return outputs[0] if out is None and len(outputs) == 1 else delivered(outputs, out)

    def named(
        self, image: Image | ArrayLike | None = None, /, **inputs: Image | ArrayLike
    ) -> dict[str, Image]:
        """Every result that the text names, lazily."""
        return self._apply(image, inputs).named

    def warm(self, image: Image | ArrayLike | None = None, /, **inputs: Image | ArrayLike) -> None:
        """Builds the kernels for inputs like these, so that no later call waits for a compiler."""
        self._native.warm(_as_images(image, inputs))

    def stream(self, frames: Iterable[Image | ArrayLike], /, **inputs: Image | ArrayLike) -> Iterator[Any]:
        """An array for each frame, or a tuple of them, with `frame` and `previous` kept from one to the next.

        It takes two frames ahead, so that transfers and kernels overlap. A frame's array may be reused.
        """
        stream, named = None, {}
        results = _FIRST_FRAME
        waiting: deque[list[Image]] = deque()
        for frame in frames:
            if stream is None:
                device = device_among([frame, *inputs.values()])
                stream = _core.Stream(device)
                named = {name: as_image(value, device) for name, value in inputs.items()}
            image = frame if isinstance(frame, Image) else stream.upload(frame)
            results = self._native.apply({**named, "in": image}, results)
            waiting.append(results.outputs)
            _core.evaluate(waiting[-1], True, False, False)
            for output in waiting[-1]:
                stream.push(output)
            if len(waiting) > 2:
                yield one_or_several([stream.pop(output) for output in waiting.popleft()])
        while stream is not None and waiting:
            yield one_or_several([stream.pop(output) for output in waiting.popleft()])

    def _apply(self, image: Image | ArrayLike | None, inputs: dict[str, Image | ArrayLike]) -> _core.Results:
        return self._native.apply(_as_images(image, inputs), _FIRST_FRAME)
