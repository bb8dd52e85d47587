"""The space's name, logo and colour, for the layers that lie below its models."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.module_loading import import_string

from reservo_site.common.colours import Palette

DEFAULT_NAME, DEFAULT_ACCENT = "Reservo", "#0d6b5d"


@dataclass(frozen=True)
class Brand:
    name: str = DEFAULT_NAME
    accent: str = DEFAULT_ACCENT
    logo_path: str = ""

    @property
    def initial(self) -> str:
        return self.name[:1].upper()

    @property
    def has_own_accent(self) -> bool:
        return self.accent != DEFAULT_ACCENT

    @property
    def palette(self) -> Palette:
        return Palette.around(self.accent)


def current_brand() -> Brand:
    brand: Brand = import_string(settings.BRAND_LOADER)()
    return brand
