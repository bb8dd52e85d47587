"""All that is kept about one member, as JSON. It holds no secret, and nothing of their colleagues'."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from reservo_site.accounts.billing import BILLING_FIELDS
from reservo_site.accounts.models import User
from reservo_site.common.registries import Held, declared

PROFILE = ("username", "name", "email", "language", *BILLING_FIELDS, "date_joined", "last_login", "last_day")


def data_of(member: User) -> str:
    data: dict[str, object] = {"member": {name: getattr(member, name) for name in PROFILE}}
    tables: list[Held] = declared("personal_data", "HELD")
    data |= {held.name: _rows(held.rows_of(member), held.fields.split()) for held in tables if held.name}
    return json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)


def _rows(rows: QuerySet[Any], fields: list[str]) -> list[dict[str, object]]:
    keys = [field.removesuffix("__name").removeprefix("trace__") for field in fields]
    return [dict(zip(keys, values, strict=True)) for values in rows.order_by("pk").values_list(*fields)]
