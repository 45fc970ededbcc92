"""Times a 4K CUDA tensor through the main job and back, and checks 10,000 rounds on a side stream."""

import os
import statistics
import sys

import numpy
import torch
from rows import Scene
from timing import microseconds

import cloom

EDGES = cloom.Pipeline("gray | gaussian_blur(5) | sobel_magnitude | threshold(40)")
ROUNDS = 10_000


def held() -> tuple[int, int, int]:
    """MiB of the GPU, buffers of cloom's, and open files."""
    free, total = torch.cuda.mem_get_info()
    return (total - free) >> 20, cloom.counters().buffers_in_use, len(os.listdir("/proc/self/fd"))


def main() -> None:
    photo = Scene(3840, 2160).rgb
    arrays = [photo, numpy.ascontiguousarray(photo[::-1]), 255 - photo]
    frames = [torch.from_numpy(array).cuda() for array in arrays]
    expected = [torch.from_numpy(numpy.asarray(EDGES(array))).cuda() for array in arrays]
    times = [microseconds(lambda: torch.from_dlpack(EDGES(frames[0]).cuda())) for _ in range(101)]
    print(f"{statistics.median(times):.0f} us from a tensor to a tensor, on {cloom.Device().name}")
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor, wrong, memory = frames[0].clone(), torch.zeros((), dtype=torch.int64, device="cuda"), []
        for i in range(ROUNDS):
            result = torch.from_dlpack(EDGES(tensor.copy_(frames[i % 3])).cuda())
            wrong += (result != expected[i % 3]).any()
            if i in (100, ROUNDS - 1):
                memory.append(held())
        print(f"{wrong.item()} of {ROUNDS} rounds were wrong; MiB, buffers and files: {memory}")
        sys.exit(1 if wrong.item() else 0)


if __name__ == "__main__":
    main()
