"""The files that carry the space's look: pictures, the accent's stylesheet, and what a home screen needs."""

from io import BytesIO

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageDraw, ImageOps

from reservo_site.bookings.models import Picture
from reservo_site.bookings.space.pictures import encoded
from reservo_site.bookings.space.venue import Venue
from reservo_site.common.colours import Palette
from reservo_site.common.text import fold

ICON_SIZES = (192, 512)
SAFE_SHARE = 0.56  # Of an icon's side: the square that a round mask leaves whole.
HOUR, YEAR = 3600, 365 * 24 * 3600


@require_safe
@cache_control(max_age=YEAR, immutable=True)
def picture(request: HttpRequest, name: str) -> HttpResponse:
    content = bytes(get_object_or_404(Picture, pk=name).content)
    return HttpResponse(content, content_type=f"image/{name.rpartition('.')[2]}")


@require_safe
@cache_control(max_age=24 * HOUR)
def accent(request: HttpRequest, digits: str) -> HttpResponse:
    """A file of its own, since the pages' policy allows no inline style."""
    return render(request, "accent.css", {"palette": Palette.around(f"#{digits}")}, content_type="text/css")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": reverse("portal:icon", args=[size]), "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in ICON_SIZES
    ]
    shortcuts = [
        {"name": _("Rooms"), "url": reverse("portal:rooms")},
        {"name": _("My bookings"), "url": reverse("portal:list")},
    ]
    app = {"name": Venue().brand.name, "start_url": "/", "display": "standalone", "background_color": "#fcfbf9"}
    return JsonResponse(app | {"icons": icons, "shortcuts": shortcuts}, content_type="application/manifest+json")


@require_safe
@cache_control(max_age=HOUR)
def icon(request: HttpRequest, size: int) -> HttpResponse:
    """The logo on white or, with no logo, the name's initial on the accent."""
    if size not in ICON_SIZES:
        raise Http404
    venue, inner = Venue(), round(size * SAFE_SHARE)
    image = Image.new("RGB", (size, size), "white" if venue.space.logo else venue.brand.palette.light)
    if venue.space.logo:
        logo = ImageOps.contain(Image.open(BytesIO(venue.space.logo.content)), (inner, inner))
        image.paste(logo, ((size - logo.width) // 2, (size - logo.height) // 2), mask=logo)
    else:
        letter = fold(venue.brand.initial).upper()
        ImageDraw.Draw(image).text((size / 2, size / 2), letter, "white", anchor="mm", font_size=inner, stroke_width=3)
    return HttpResponse(encoded(image, "png"), content_type="image/png")
