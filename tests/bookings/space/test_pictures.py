from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from PIL import Image, ImageFile

from reservo_site.bookings.space.pictures import LOGO, PHOTO, picture_from
from tests.support.pictures import image_bytes


def resized(image, **options):
    image.save(content := BytesIO(), "PNG", **options)
    return Image.open(BytesIO(picture_from(content, LOGO).content))


@pytest.mark.parametrize(
    ("format", "size", "most"), [("WEBP", (4000, 3300), 13), ("PNG", (6000, 4200), 25), ("JPEG", (8000, 6300), 50)]
)
def test_a_picture_that_would_fill_the_memory_is_refused_before_it_is_decoded(monkeypatch, format, size, most):
    content = image_bytes(size, mode="L", format=format, method=0)
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    with pytest.raises(ValidationError, match=f"more than {most} megapixels"):
        picture_from(BytesIO(content), PHOTO)


def test_a_phones_jpeg_with_several_frames_is_taken():
    content = image_bytes(format="MPO", save_all=True, append_images=[Image.new("RGB", (40, 40))])
    assert Image.open(BytesIO(picture_from(BytesIO(content), PHOTO).content)).size == (400, 300)


@pytest.mark.parametrize(("mode", "white"), [("P", 255), ("1", 255), ("L", 255), ("I;16", 65535)])
def test_fine_stripes_blend_to_grey_in_every_kind_of_png(mode, white):
    stripes = Image.new("L" if mode == "P" else mode, (1024, 64))
    stripes.putdata([0, white] * 512 * 64)
    assert resized(stripes.convert(mode)).getpixel((200, 16)) == pytest.approx((128, 128, 128, 255), abs=2)


@pytest.mark.parametrize(("mode", "clear"), [("P", 0), ("RGB", (0, 0, 0))])
def test_a_transparent_colour_does_not_bleed_into_its_neighbours(mode, clear):
    stripes = Image.frombytes("L", (1024, 64), b"\x00\xff" * 512 * 64).convert(mode)
    assert resized(stripes, transparency=clear).getpixel((200, 16)) == pytest.approx((255, 255, 255, 128), abs=2)
