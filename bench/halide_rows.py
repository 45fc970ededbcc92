"""Three chains in Halide, with the same pixels, under each of its autoschedulers for a CPU."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import halide as hl
import numpy
from peer import Job, Peer
from rows import HARRIS_LEVEL, Pixels
from timing import Work

SCHEDULERS = ("Adams2019", "Mullapudi2016")
X, Y, C = hl.Var("x"), hl.Var("y"), hl.Var("c")
BELL = (1, 4, 6, 4, 1)


def stage(value: Any, *axes: Any) -> Any:
    func = hl.Func()
    func[(*axes, X, Y)] = value
    return func


def blurred(src: Any, *axes: Any) -> Any:
    rows = stage(sum(w * hl.u16(src[(*axes, X + i - 2, Y)]) for i, w in enumerate(BELL)), *axes)
    return stage(hl.u8((sum(w * rows[(*axes, X, Y + i - 2)] for i, w in enumerate(BELL)) + 128) >> 8), *axes)


def gray_of(rgb: Any) -> Any:
    return stage(
        hl.u8((sum(w * hl.i32(rgb[c, X, Y]) for c, w in enumerate((9798, 19235, 3735))) + 16384) >> 15)
    )


def slopes(src: Any) -> tuple[Any, Any]:
    dx = sum(w * (hl.i16(src[X + 1, Y + k]) - src[X - 1, Y + k]) for k, w in ((-1, 1), (0, 2), (1, 1)))
    dy = sum(w * (hl.i16(src[X + k, Y + 1]) - src[X + k, Y - 1]) for k, w in ((-1, 1), (0, 2), (1, 1)))
    return dx, dy


class Halide(Peer):
    name = "Halide"

    def scheduled(self, rgb: Pixels, out: Pixels, define: Callable[[Any], Any]) -> Job:
        ways: list[list[Work]] = []
        source, target = hl.Buffer(rgb), hl.Buffer(out)
        for scheduler in SCHEDULERS:
            plugin = next(Path(hl.__file__).parent.glob(f"lib*/libautoschedule_{scheduler.lower()}.so"))
            hl.load_plugin(str(plugin))
            given = hl.ImageParam(hl.UInt(8), 3)
            given.set(source)
            given.set_estimates([(0, side) for side in rgb.shape[::-1]])
            given.dim(0).set_bounds(0, 3).dim(1).set_stride(3)
            func = define(
                hl.BoundaryConditions.mirror_interior(
                    given, [(hl.Expr(), hl.Expr()), *((0, side) for side in self.scene.size)]
                )
            )
            func.set_estimates([(0, side) for side in out.shape[::-1]])
            if out.ndim == 3:
                func.output_buffer().dim(0).set_bounds(0, 3).dim(1).set_stride(3)
            pipeline, host = hl.Pipeline(func), hl.get_jit_target_from_environment()
            pipeline.apply_autoscheduler(
                host, hl.AutoschedulerParams(scheduler, {"parallelism": str(os.cpu_count())})
            )
            pipeline.compile_jit(host)
            ways.append([partial(pipeline.realize, target, host)])
        return Job(out, ways)

    def edges(self, rgb: Pixels) -> Job:
        def define(src: Any) -> Any:
            dx, dy = slopes(blurred(gray_of(src)))
            return stage(hl.select(hl.abs(dx) + hl.abs(dy) > 40, hl.u8(255), hl.u8(0)))

        return self.scheduled(rgb, numpy.empty(rgb.shape[:2], numpy.uint8), define)

    def unsharp(self, rgb: Pixels) -> Job:
        def define(src: Any) -> Any:
            sharp = hl.f32(src[C, X, Y]) * hl.f32(1.5) - hl.f32(blurred(src, C)[C, X, Y]) * hl.f32(0.5)
            return stage(hl.u8(hl.clamp(hl.round(sharp), 0, 255)), C)

        return self.scheduled(rgb, numpy.empty_like(rgb), define)

    def harris(self, rgb: Pixels) -> Job:
        def summed(product: Any) -> Any:
            each = stage(product)
            rows = stage(each[X - 1, Y] + each[X, Y] + each[X + 1, Y])
            return stage(rows[X, Y - 1] + rows[X, Y] + rows[X, Y + 1])[X, Y]

        def define(src: Any) -> Any:
            dx, dy = (stage(hl.f32(slope) / (12 * 255))[X, Y] for slope in slopes(gray_of(src)))
            xx, xy, yy = summed(dx * dx), summed(dx * dy), summed(dy * dy)
            return stage(
                hl.f32(xx * yy - xy * xy - hl.f32(0.04) * (xx + yy) * (xx + yy) > hl.f32(HARRIS_LEVEL))
            )

        return self.scheduled(rgb, numpy.empty(rgb.shape[:2], numpy.float32), define)
