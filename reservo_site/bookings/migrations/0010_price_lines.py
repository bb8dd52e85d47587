"""Release 1.0.0 stored a price without its arithmetic. Each such price becomes one line."""

from typing import Any

from django.db import migrations


def add_lines(apps: Any, schema_editor: Any) -> None:
    for model in ("Booking", "Proposal"):
        bare = apps.get_model("bookings", model).objects.filter(breakdown=[])
        for cents in set(bare.values_list("price_cents", flat=True)):
            bare.filter(price_cents=cents).update(breakdown=[{"kind": "room", "amount_cents": cents}])


class Migration(migrations.Migration):
    dependencies = [("bookings", "0009_yes_number")]

    operations = [migrations.RunPython(add_lines, migrations.RunPython.noop)]
