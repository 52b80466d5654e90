"""Small made-up recordings and photos."""

import numpy as np

from phototo_imaging.album import Album
from phototo_imaging.encode import encode
from phototo_imaging.gaze.reading import parse_recording
from phototo_imaging.gaze.setup import Setup
from phototo_imaging.gaze.viewing import view

HEADER = "image,observer,x,y,duration_ms\n"


def album(*names, size=(300, 240), photo=None):
    data = encode(np.full((*size[::-1], 3), 128, np.uint8) if photo is None else photo, "png")
    return Album({name: lambda: data for name in names})


def table(rows):
    return HEADER + "".join(",".join(map(str, row)) + "\n" for row in rows)


def parsed(text, **options):
    return parse_recording(text.encode(), "anna.txt", **options)


def viewed(text, photos=None, **setup):
    return view(parsed(text), photos or album("a.png"), Setup(**setup))


def asc(*lines, screen="0 0 999 799"):
    return "\n".join(["** CONVERTED FROM anna.edf", f"MSG\t1 DISPLAY_COORDS {screen}", *lines])


def efix(start, x, y, duration=200, eye="L"):
    return f"EFIX {eye}   {start}\t{start + duration - 1}\t{duration}\t  {x}\t  {y}\t    900"
