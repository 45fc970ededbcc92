"""Reading and writing video."""

import os
import threading
import warnings
from collections.abc import Iterator
from types import TracebackType
from typing import Literal, NamedTuple, TypeVar

from numpy.typing import ArrayLike

from . import _core
from ._core import Device, FileInfo, Image, UsageError
from ._images import as_image

_Reader = TypeVar("_Reader", bound="VideoReader")
_Writer = TypeVar("_Writer", bound="VideoWriter")


class Frame(NamedTuple):
    """An upright picture in gray, RGB or RGBA, and when it is shown, in seconds."""

    image: Image
    time: float


def _place_of(name: str, word: str | None, words: tuple[str, ...]) -> int | None:
    if word is not None and word not in words:
        raise UsageError(f"{name} must be one of {', '.join(words)}, but is {word!r}")
    return None if word is None else words.index(word)


def _warn(notice: bytes) -> None:
    if notice:
        warnings.warn(os.fsdecode(notice), stacklevel=3)


class VideoReader:
    """The frames of a video, as in `for image, time in VideoReader("in.mp4")`. "-" is standard input.

    `native` gives more than 8 bits as uint16, and alpha as a fourth channel; a warning says what is dropped
    without it. With `rate`, frames are dropped or repeated to come at that rate. `raw` and `size` (width and
    height) describe frames with no header. `matrix` and `range` overrule what the video says.

    A video that is cut short or damaged gives its whole frames, and then raises.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        device: Device | str | None = None,
        max_pixels: int = _core.MAX_PIXELS,
        native: bool = False,
        rate: float | None = None,
        raw: str | None = None,
        size: tuple[int, int] | None = None,
        matrix: Literal["bt601", "bt709", "bt2020"] | None = None,
        range: Literal["limited", "full"] | None = None,
    ) -> None:
        self._lock = threading.Lock()
        self._native: _core.VideoReader | None = _core.VideoReader(
            path,
            device,
            max_pixels,
            native,
            float(rate or 0),
            raw or "",
            size or (0, 0),
            _place_of("matrix", matrix, ("bt601", "bt709", "bt2020")),
            _place_of("range", range, ("limited", "full")),
        )
        _warn(self._native.notice())

    def _open(self) -> _core.VideoReader:
        if self._native is None:
            raise UsageError("the video is closed")
        return self._native

    def info(self) -> FileInfo:
        """To count the frames, it reads through the file, but decodes nothing."""
        with self._lock:
            return self._open().info()

    def __iter__(self) -> Iterator[Frame]:
        return self

    def __next__(self) -> Frame:
        with self._lock:
            frame = self._open().read()
        if frame is None:
            raise StopIteration
        return Frame(*frame)

    def close(self) -> None:
        """Lets go of the file. A writer that is like this video can still finish."""
        self._native = None

    def __enter__(self: _Reader) -> _Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class VideoWriter:
    """Writes the format that the extension names. "-" is standard output.

    The file appears with `close`, or at the end of a `with` block that raised nothing; otherwise not at all.

    The rate, colour tags, subsampling, depth, pixel aspect, fields and sound of `like` carry over.
    `audio=False` leaves its sound out, and `keep_metadata` keeps its tags, such as date and place. `rate` is
    for frames that come without a time, and for formats that hold none. `format` is "y4m" or a format of raw
    frames. `codec` is FFmpeg's name for one, and `quality` is 1 to 100.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        like: VideoReader | None = None,
        rate: float | None = None,
        format: str | None = None,
        codec: str | None = None,
        quality: int | None = None,
        audio: bool = True,
        keep_metadata: bool = False,
    ) -> None:
        self._lock = threading.Lock()
        self._is_empty = True
        self._native: _core.VideoWriter | None = _core.VideoWriter(
            path,
            None if like is None else like._open(),
            float(rate or 0),
            format or "",
            codec or "",
            quality,
            audio,
            keep_metadata,
        )

    def write(self, image: Image | ArrayLike, time: float | None = None) -> None:
        """Queues a frame of uint8 or uint16, to be shown at `time`, or else one period after the last."""
        with self._lock:
            if self._native is None:
                raise UsageError("the video is closed")
            self._native.write(as_image(image), time)
            if self._is_empty:
                self._is_empty = False
                _warn(self._native.notice())

    def close(self) -> None:
        """Finishes the file, and puts it in its place."""
        with self._lock:
            native, self._native = self._native, None
        if native is not None:
            native.close()

    def __enter__(self: _Writer) -> _Writer:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if kind is not None:
            self._native = None
        self.close()
