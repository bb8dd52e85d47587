"""Amounts that people type as money in their locale, and that are stored as cents."""

import re
from typing import Any

from babel.numbers import get_currency_symbol, get_group_symbol
from django import forms
from django.conf import settings
from django.contrib import admin
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from reservo_site.common import formats

MOST_CENTS = 10**10


def as_typed(cents: int) -> str:
    whole, rest = divmod(abs(cents), 100)
    return f"{'-' * (cents < 0)}{whole}{formats.decimal_mark()}{rest:02}"


def cents_in(text: str) -> int | None:
    """Either decimal mark will do where it cannot be one that groups thousands."""
    for sign in (settings.RESERVO_CURRENCY, get_currency_symbol(settings.RESERVO_CURRENCY, formats.locale()), "$"):
        text = text.replace(sign, "")
    text = "".join(text.split())
    group, mark = re.escape(get_group_symbol(formats.locale())), re.escape(formats.decimal_mark())
    plain = re.fullmatch(r"(-?)([0-9]{1,15})(?:[.,]([0-9]{1,2}))?", text)
    grouped = re.fullmatch(rf"(-?)([1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}}){{1,4}})(?:{mark}([0-9]{{1,2}}))?", text)
    if not (match := plain or grouped):
        return None
    minus, whole, decimals = match.groups("")
    return int(minus + re.sub(r"\D", "", whole) + decimals.ljust(2, "0"))


class MoneyField(forms.Field):
    def __init__(self, *, min_value: int = 0, max_value: int = MOST_CENTS, **options: Any) -> None:
        options["widget"] = forms.TextInput({"inputmode": "decimal", "size": 12})
        super().__init__(**options)
        self.least, self.most = min_value, min(max_value, MOST_CENTS)

    def prepare_value(self, value: int | str | None) -> str | None:
        return as_typed(value) if isinstance(value, int) else value

    def to_python(self, value: str | None) -> int | None:
        if not (value and value.strip()):
            return None
        if (cents := cents_in(value)) is None:
            raise forms.ValidationError(_("Write an amount such as %(example)s.") % {"example": as_typed(2550)})
        if not self.least <= cents <= self.most:
            bounds = {"least": formats.money(self.least), "most": formats.money(self.most)}
            raise forms.ValidationError(_("Write an amount from %(least)s to %(most)s.") % bounds)
        return cents


class MoneyAdmin(admin.ModelAdmin[Any]):
    """Every field whose name ends in `_cents` is typed as money."""

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name.endswith("_cents"):
            return db_field.formfield(form_class=MoneyField)
        return super().formfield_for_dbfield(db_field, request, **kwargs)


def money_column(field: str, heading: StrOrPromise) -> Any:
    """For a `ModelAdmin`, which uses it as it would a method."""
    return admin.display(lambda _admin, row: formats.money(getattr(row, field)), description=heading, ordering=field)
