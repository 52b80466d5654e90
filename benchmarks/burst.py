"""How often `phototo triage` picks a photo from among its spoiled copies.

    python -m benchmarks.burst [DATA]

Each burst holds the photo, a blur of 2 px, half and double the brightness, and a strong tint, all
saved as JPEG. The tint (one channel up by 30% and another down by 30%) changes from photo to photo.
The ranking's constants were set on other photos; the rule for a dimmed, clipped sky came from a
miss in the first set. The peer is the usual rule of thumb, the variance of the Laplacian; being one
filter, it is no target for speed.
"""

import itertools
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from phototo_imaging.album import Album
from phototo_imaging.burst.ranking import rank_burst
from phototo_imaging.decode import decode, read_photo
from phototo_imaging.encode import encode
from phototo_imaging.photos import find_photos
from phototo_imaging.pixels import Pixels

TINTS = list(itertools.permutations((1.3, 1, 0.7)))


def spoiled(photo: Pixels, tint: tuple[float, ...]) -> dict[str, bytes]:
    """The original comes last, so that a tie counts against it."""
    copies = {
        "blurred": cv2.GaussianBlur(photo, (0, 0), 2),
        "dark": photo * 0.5,
        "bright": photo * 2.0,
        "tinted": photo * np.array(tint),
        "original": photo,
    }
    return {name: encode(np.clip(p, 0, 255).astype(np.uint8)) for name, p in copies.items()}


def laplacian_variance(data: bytes) -> float:
    return float(cv2.Laplacian(cv2.cvtColor(decode(data), cv2.COLOR_RGB2GRAY), cv2.CV_32F).var())


def main(data: Path) -> None:
    sets = {
        "Kodak and others": find_photos(data / "photos"),
        "OSIE, held out": find_photos(data / "fixations" / "images")[4::5],
        "OASIS, every eighth": find_photos(data / "appeal" / "images")[::8],
    }
    print("| Photos | Bursts | Ours | Peer | Target | Picked instead | Seconds a shot |")
    print("|---|---|---|---|---|---|---|")
    for title, paths in sets.items():
        ours, peer, seconds = [], [], 0.0
        for path, tint in zip(paths, itertools.cycle(TINTS)):
            files = spoiled(read_photo(path), tint)
            start = time.perf_counter()
            ours.append(rank_burst(Album({n: lambda d=d: d for n, d in files.items()}))[0].file)
            seconds += time.perf_counter() - start
            peer.append(max(files, key=lambda name: laplacian_variance(files[name])))
        shares = " | ".join(f"{picks.count('original') / len(paths):.0%}" for picks in (ours, peer))
        wrong = ", ".join(f"{n} {ours.count(n)}" for n in sorted(set(ours) - {"original"})) or "–"
        each = seconds / len(paths) / 5
        print(f"| {title} | {len(paths)} | {shares} | 90% | {wrong} | {each:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"))
