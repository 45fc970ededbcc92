"""Writes the generated pages, and the pictures that are missing."""

import argparse
import os
from pathlib import Path

from .generated import ROOT, generated_pages
from .pictures import draw_lessons, draw_operators


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="operators and pages whose pictures are to be drawn anew")
    wanted = parser.parse_args().names
    for path, text in generated_pages(ROOT / "build/bin/cloom").items():
        path.write_text(text)
    photos = Path(os.environ.get("CLOOM_TEST_DATA", ROOT.parent / "shared/data"), "photos").resolve()
    if not photos.exists():
        print(f"No picture is drawn, since the public photos are not in {photos}")
        return
    for draw in (draw_operators, draw_lessons):
        draw(photos / "coffee.png", photos / "astronaut.png", wanted)


if __name__ == "__main__":
    main()
