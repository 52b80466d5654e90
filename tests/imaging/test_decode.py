import base64
import io
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from phototo_common.errors import BadInput, NotFound, TooLarge
from phototo_imaging.decode import decode, pixel_count, read_photo, upright_size
from phototo_imaging.encode import encode
from phototo_imaging.photos import find_photos
from phototo_imaging.pixels import fit
from tests.e2e.browser import CHROMIUM, launch
from tests.imaging.pictures import (
    astronaut,
    difference,
    flat,
    png_header,
    random_photo,
    saved,
    with_chunks,
)
from tests.support import skip_unless_ci

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF"]
# Chromium cannot show HEIC, and strays further from a CMYK file's source than its profile does.
BY_SOURCE = {"parrots.heic", "iphone_arrow.heic", "parrots_cmyk_icc.jpg"}
DRAW_ON_WHITE = """async url => {
    const image = new Image();
    image.src = url;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"),
        {width: image.naturalWidth, height: image.naturalHeight});
    const context = canvas.getContext("2d");
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""


def exif(orientation):
    tags = Image.Exif()
    tags[274] = orientation
    return tags


@pytest.fixture(scope="module")
def shown_by_browser():
    """Takes all files at once, so that no browser stays open beside other tests' own."""
    if not CHROMIUM:
        skip_unless_ci("Chromium is not installed")

    def show(files):
        with sync_playwright() as playwright:
            page = launch(playwright).new_page()
            for name, data in files.items():
                url = "data:image/png;base64," + base64.b64encode(data).decode()
                png = base64.b64decode(page.evaluate(DRAW_ON_WHITE, url).partition(",")[2])
                yield name, np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

    def in_a_thread(files):  # Playwright refuses a thread in which another is running.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(dict, show(files)).result()

    return in_a_thread


def far_from_browser(files, shown_by_browser):
    shown = shown_by_browser(files)
    errors = {name: difference(decode(data), shown[name]) for name, data in files.items()}
    return {name: error for name, error in errors.items() if error > 1.5}


def test_awkward_photos_are_what_chromium_shows(shared_data, shown_by_browser):
    paths = [path for path in find_photos(shared_data / "awkward") if path.name not in BY_SOURCE]
    assert len(paths) == 27
    assert not far_from_browser({path.name: path.read_bytes() for path in paths}, shown_by_browser)


def test_tagged_colour_and_transparency_are_what_chromium_shows(shown_by_browser):
    photo = astronaut()
    png, avif = saved(photo), saved(photo, "AVIF", subsampling="4:4:4", speed=10)
    adobe = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
    at = avif.index(b"colrnclx") + 8
    deep = np.full((8, 8, 3), 0x1234, np.uint16)
    deep[4:] = 0x8000
    files = {
        "gamma": with_chunks(png, gAMA=struct.pack(">I", 70000)),
        "primaries": with_chunks(png, gAMA=struct.pack(">I", 45455), cHRM=adobe),
        "P3 PNG": with_chunks(png, cICP=bytes([12, 13, 0, 1])),
        "P3 AVIF": avif[:at] + struct.pack(">H", 12) + avif[at + 2 :],
        "turned AVIF": saved(photo, "AVIF", subsampling="4:4:4", speed=10, exif=exif(6)),
        "broken profile": saved(photo, "JPEG", icc_profile=b"not a profile" * 20),
        "stray bytes": saved(photo, "JPEG").replace(b"\xff\xc4", b"\0\0\xff\xc4", 1),
        "broken EXIF": saved(photo, "JPEG", exif=b"Exif\0\0nonsense"),
        "grey with alpha": saved(photo[..., :2].copy()),
        "one bit": saved(Image.fromarray(photo).convert("1")),
        "colour key": saved(flat((1, 2, 3)), transparency=(1, 2, 3)),
        "deep colour key": with_chunks(
            cv2.imencode(".png", deep)[1].tobytes(), tRNS=b"\x12\x34" * 3
        ),
        "deep grey key": saved(deep[..., 0].copy(), transparency=0x1234),
    }
    assert not far_from_browser(files, shown_by_browser)


def test_heic_and_profiled_cmyk_give_their_source(shared_data):
    folder = shared_data / "awkward"
    parrots = read_photo(folder / "parrots_srgb.png")
    assert difference(read_photo(folder / "parrots.heic"), parrots) < 2
    assert difference(read_photo(folder / "parrots_cmyk_icc.jpg"), parrots) < 3
    assert read_photo(folder / "iphone_arrow.heic", max_side=400).shape == (400, 300, 3)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(format, orientation):
    data = saved(astronaut()[:60, :100], format, exif=exif(orientation))
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert expected.shape[:2] == ((100, 60) if orientation > 4 else (60, 100))
    assert difference(decode(data), expected) < 0.1
    assert upright_size(data) == expected.shape[1::-1]
    assert difference(decode(data, max_side=50), fit(expected, 50)) < 3


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "CMYK", "LAB", "YCbCr"])
def test_tiff_modes(mode):
    image = Image.fromarray(astronaut())
    expected = image.convert("L" if mode == "L" else "P" if mode == "P" else "RGB").convert("RGB")
    assert difference(decode(saved(image.convert(mode), "TIFF")), np.asarray(expected)) < 2


def test_deep_tiffs():
    photo = astronaut()
    deep = photo.astype(np.uint16) * 257
    assert difference(decode(cv2.imencode(".tif", deep[..., ::-1])[1].tobytes()), photo) == 0
    for grey in (deep[..., 0].copy(), photo[..., 0].astype(np.float32) / 255):
        assert difference(decode(saved(grey, "TIFF"))[..., 1], photo[..., 0]) == 0


@pytest.mark.parametrize("side", [512, 300, 256, 100, 64, 1])
def test_a_jpeg_decoded_small_is_the_whole_one_scaled(side):
    data = saved(astronaut()[:336], "JPEG", quality=95)
    assert difference(decode(data, side), fit(decode(data), side)) < 3


@pytest.mark.parametrize(
    ("format", "options"), [*((name, {}) for name in FORMATS), ("JPEG", {"progressive": True})]
)
@pytest.mark.parametrize("kept", [0.5, 0.97])
def test_a_truncated_file_is_refused(format, options, kept):
    data = saved(astronaut()[:128, :128], format, **options)
    for read in (decode, upright_size):
        with pytest.raises(BadInput, match="damaged"):
            read(data[: int(len(data) * kept)])


@given(st.sampled_from(FORMATS), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255))))
def test_damage_gives_a_photo_or_a_clear_error(format, changes):
    data = bytearray(saved(random_photo(20, 30), format))
    for at, value in changes:
        data[at] = value
    with suppress(BadInput, TooLarge):
        photo = decode(bytes(data), max_side=64)
        assert (photo.dtype, photo.shape[2]) == (np.uint8, 3)


@pytest.mark.parametrize("size", [(15_000, 15_000), (60_000, 60_000), (70_000, 2)])
def test_a_huge_image_is_refused_from_its_header(size):
    with pytest.raises(TooLarge, match="200 megapixels"):
        decode(png_header(*size))


def test_a_200_megapixel_phone_photo_is_within_the_limit():
    assert pixel_count(png_header(16_320, 12_240)) > 199e6


def test_hdr_is_refused_rather_than_shown_washed_out():
    with pytest.raises(BadInput, match="HDR"):
        decode(with_chunks(saved(flat(9)), cICP=bytes([9, 16, 0, 1])))


@pytest.mark.parametrize("name", ["notes.jpg", "missing.jpg"])
def test_errors_name_the_file(tmp_path, name):
    (tmp_path / "notes.jpg").write_text("not a photo")
    with pytest.raises(BadInput, match=name):
        read_photo(tmp_path / name)


@pytest.mark.parametrize("format", ["jpeg", "png", "webp", "avif", "tiff"])
def test_encoding_keeps_the_picture(format):
    photo = astronaut()[:128, :128]
    image = Image.open(io.BytesIO(encode(photo, format)))
    assert image.format == format.upper()
    assert difference(np.asarray(image), photo) <= (0 if format in ("png", "tiff") else 3)


def test_a_panorama_too_wide_for_webp_says_so():
    with pytest.raises(BadInput, match="16,383"):
        encode(flat(0, 1, 17_000), "webp")


def test_folders_as_people_have_them(tmp_path):
    photos = ["Café de Flore.JPG", "b.heic", "trip/a.Tiff"]
    strays = [".DS_Store", "._b.heic", "Thumbs.db", "photos.csv", ".cache/x.jpg", "__MACOSX/y.jpg"]
    folder = tmp_path / ".inside a hidden one"
    for name in [*photos, *strays, "album.jpg/notes.txt"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    assert find_photos(folder) == [folder / name for name in photos]
    with pytest.raises(NotFound, match="nowhere"):
        find_photos(tmp_path / "nowhere")
