"""Turns an upload into a small picture of our own making, with none of the file's metadata."""

from dataclasses import dataclass
from io import BytesIO
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, UnidentifiedImageError

from reservo_site.bookings.models import Picture

FORMATS = ("JPEG", "PNG", "WEBP")
MOST_MEGAPIXELS = 50
SHORTEST_SIDE = 32


@dataclass(frozen=True)
class Shape:
    box: tuple[int, int]
    format: str


LOGO, PHOTO = Shape((512, 512), "png"), Shape((960, 960), "jpeg")


def picture_from(upload: IO[bytes], shape: Shape) -> Picture:
    """Unsaved. Raises a ValidationError that says what is wrong with the file."""
    too_large = _("That picture has more than %(most)d megapixels. Make it smaller.") % {"most": MOST_MEGAPIXELS}
    try:
        image = Image.open(upload, formats=FORMATS)
        if image.width * image.height > MOST_MEGAPIXELS * 10**6:
            raise ValidationError(too_large)
        if min(image.size) < SHORTEST_SIDE:
            raise ValidationError(_("That picture is under %(least)d pixels wide or high.") % {"least": SHORTEST_SIDE})
        image.thumbnail(shape.box)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValidationError(too_large) from None
    except UnidentifiedImageError:
        raise ValidationError(_("That file is not a JPEG, PNG or WebP picture.")) from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(_("That picture is damaged or incomplete. Save it again and retry.")) from None
    clean = Image.new("RGB", upright.size, "white") if shape.format == "jpeg" else Image.new("RGBA", upright.size)
    clean.paste(upright, mask=upright if shape.format == "jpeg" else None)
    return Picture.of(encoded(clean, shape.format), suffix=shape.format)


def encoded(image: Image.Image, format: str) -> bytes:
    content = BytesIO()
    image.save(content, format, quality=82)
    return content.getvalue()


def delete_unused_pictures() -> None:
    Picture.objects.filter(rooms=None, spaces=None).delete()
