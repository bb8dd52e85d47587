from io import BytesIO

from PIL import Image

from reservo_site.bookings.models import Room, Space
from reservo_site.bookings.space.pictures import LOGO, PHOTO, picture_from


def image_bytes(size=(400, 300), *, mode="RGB", format="JPEG", **options):
    content = BytesIO()
    Image.new(mode, size, "teal").save(content, format, **options)
    return content.getvalue()


def dress_up():
    """Gives the space a name, an accent and a logo, and one room a photo."""
    logo, photo = (picture_from(BytesIO(image_bytes()), shape) for shape in (LOGO, PHOTO))
    logo.save()
    photo.save()
    Space.objects.update(name="Harbour Works", accent="#4338ca", logo=logo)
    Room.objects.filter(name="Studio").update(photo=photo)
