"""A mail's text under the space's name, logo and colour."""

import re
from email.utils import formataddr, getaddresses

from django.conf import settings
from django.template.loader import render_to_string

from reservo_site.common.brand import DEFAULT_NAME, Brand
from reservo_site.common.text import one_line


def sender(brand: Brand) -> str:
    """The configured sender, under the space's name unless it has one of its own."""
    (name, address), *others = getaddresses([settings.DEFAULT_FROM_EMAIL])
    if others or name not in ("", DEFAULT_NAME) or not (address and address.isascii()):
        return str(settings.DEFAULT_FROM_EMAIL)
    return formataddr((one_line(brand.name), address))


def as_html(text: str, brand: Brand) -> str:
    """Only the space's own addresses become links, so what a member wrote stays text."""
    pieces = re.split(rf"({re.escape(settings.RESERVO_URL)}/\S*)", text.strip())
    return render_to_string("mail/letterhead.html", {"pieces": pieces, "brand": brand, "site": settings.RESERVO_URL})
