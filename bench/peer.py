"""What the benchmark asks of another library."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rows import Pixels, Row, Scene
from timing import Work


@dataclass
class Job:
    """Ways to do a row, each a list of calls. All write `output`, which is allocated beforehand."""

    output: Any
    ways: list[list[Work]]
    inputs: list[Any] = field(default_factory=list)


class Peer:
    """It has a method for each row that it can do, which takes the row's arrays on its device."""

    name = ""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def put(self, array: Pixels) -> Any:
        return array

    def refill(self, target: Any, array: Pixels) -> None:
        """An upload, where there is a device."""

    def get(self, array: Any, target: Pixels | None = None) -> Any:
        return array

    def wait(self) -> None:
        """Returns once the calls are done."""

    def job(self, row: Row) -> Job | None:
        make: Callable[..., Job] | None = getattr(self, row.name, None)
        if make is None:
            return None
        inputs = [self.put(array) for array in self.scene.arrays(row)]
        job = make(*inputs)
        job.inputs = inputs
        return job

    def work(self, calls: list[Work]) -> Work:
        def run() -> None:
            for call in calls:
                call()
            self.wait()

        return run
