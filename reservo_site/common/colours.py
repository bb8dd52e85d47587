"""Shades of any accent colour that can be read on the light pages and on the dark ones."""

from dataclasses import dataclass
from typing import Self

WHITE, BLACK = "#ffffff", "#000000"
# The darkest surface of the light theme and the lightest of the dark, from tokens.css.
LIGHT_SURFACE, DARK_SURFACE = "#f3f1ec", "#22272a"
READABLE = 4.6  # WCAG AA asks for 4.5.


@dataclass(frozen=True)
class Palette:
    light: str
    light_wash: str
    dark: str
    dark_wash: str

    @classmethod
    def around(cls, accent: str) -> Self:
        light_wash, dark_wash = mix(WHITE, accent, 0.12), mix("#15181a", accent, 0.16)
        light = _readable(accent, on=(light_wash, LIGHT_SURFACE), towards=BLACK)
        dark = _readable(accent, on=(dark_wash, DARK_SURFACE), towards=WHITE)
        return cls(light, light_wash, dark, dark_wash)


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def contrast(colour: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (colour, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, *, on: tuple[str, ...], towards: str) -> str:
    shades = (mix(colour, towards, step / 50) for step in range(51))
    return next(shade for shade in shades if all(contrast(shade, surface) >= READABLE for surface in on))


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
