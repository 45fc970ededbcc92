"""Follows the corners of a video's first frame, and draws their trails. Usage: track.py VIDEO RESULT"""

import sys
from collections.abc import Iterable, Iterator

import numpy

import cloom

TRAIL_FRAMES = 15


def with_trails(frames: Iterable[cloom.Image]) -> Iterator[cloom.Image]:
    before = None
    for frame in frames:
        levels = cloom.gray(frame)
        if before is None:
            trails = numpy.asarray(cloom.good_features_to_track(levels, 300, 0.01, 10))[:, None, :2]
        else:
            points, found, _ = cloom.optical_flow_pyr_lk(before, levels, trails[:, -1])
            trails = numpy.hstack([trails[:, 1 - TRAIL_FRAMES :], numpy.asarray(points)[:, None]])
            trails = trails[numpy.ravel(found) == 1]
        before = levels
        yield cloom.draw_polygons(frame, list(trails), (0, 255, 0), 2, closed=False)


if __name__ == "__main__":
    with cloom.VideoReader(sys.argv[1]) as video, cloom.VideoWriter(sys.argv[2], like=video) as result:
        for picture in with_trails(frame.image for frame in video):
            result.write(picture)
