"""`common.formats` for templates. Days and times may be ISO strings, as they are in stored facts."""

from datetime import date, datetime

from django import template

from reservo_site.common import formats

register = template.Library()
register.filter("money", formats.money)
register.filter("duration", formats.length)
register.filter("cost", formats.cost)
register.filter("month", formats.month)


def _instant(value: datetime | str) -> datetime:
    return datetime.fromisoformat(value) if isinstance(value, str) else value


@register.filter
def day(value: date | str) -> str:
    if isinstance(value, str):
        value = datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    return formats.day(value)


@register.filter
def clock(value: datetime | str) -> str:
    return formats.clock(_instant(value))


@register.filter
def moment(value: datetime | str) -> str:
    return formats.moment(_instant(value))


@register.filter
def until(starts_at: datetime | str, ends_at: datetime | str) -> str:
    return formats.span(_instant(starts_at), _instant(ends_at))
