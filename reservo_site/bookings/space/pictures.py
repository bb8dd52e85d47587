"""Turns an upload into a small picture of our own making, with none of the file's metadata."""

from dataclasses import dataclass
from io import BytesIO
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, UnidentifiedImageError

from reservo_site.bookings.models import Picture

FORMATS = ("JPEG", "PNG", "WEBP")
# A small file can hold many pixels. Only a JPEG shrinks as it is decoded: a PNG takes 8 bytes a pixel, and a WebP 16.
MOST_MEGAPIXELS, MOST_MEGAPIXELS_OF = 50, {"PNG": 25, "WEBP": 13}
SHORTEST_SIDE = 32


@dataclass(frozen=True)
class Shape:
    box: tuple[int, int]
    format: str


LOGO, PHOTO = Shape((512, 512), "png"), Shape((960, 960), "jpeg")


def picture_from(upload: IO[bytes], shape: Shape) -> Picture:
    """Unsaved. Raises a ValidationError that says what is wrong with the file."""
    too_large = _("That picture has more than %(most)d megapixels. Make it smaller.")
    try:
        image: Image.Image = Image.open(upload, formats=FORMATS)
        most = MOST_MEGAPIXELS_OF.get(str(image.format), MOST_MEGAPIXELS)
        if image.width * image.height > most * 10**6:
            raise ValidationError(too_large % {"most": most})
        if min(image.size) < SHORTEST_SIDE:
            raise ValidationError(_("That picture is under %(least)d pixels wide or high.") % {"least": SHORTEST_SIDE})
        if image.format == "PNG":
            image = _in_full_colour(image)
        image.thumbnail(shape.box)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValidationError(too_large % {"most": MOST_MEGAPIXELS}) from None
    except UnidentifiedImageError:
        raise ValidationError(_("That file is not a JPEG, PNG or WebP picture.")) from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(_("That picture is damaged or incomplete. Save it again and retry.")) from None
    clean = Image.new("RGB", upright.size, "white") if shape.format == "jpeg" else Image.new("RGBA", upright.size)
    clean.paste(upright, mask=upright if shape.format == "jpeg" else None)
    return Picture.of(encoded(clean, shape.format), suffix=shape.format)


def _in_full_colour(image: Image.Image) -> Image.Image:
    """Pillow cannot blend the pixels of a palette or a transparent colour, and it clips 16-bit greys to white."""
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 257)
    return image if image.mode == "RGBA" else image.convert("RGBA")


def encoded(image: Image.Image, format: str) -> bytes:
    content = BytesIO()
    image.save(content, format, quality=82)
    return content.getvalue()


def delete_unused_pictures() -> None:
    Picture.objects.filter(rooms=None, spaces=None).delete()
