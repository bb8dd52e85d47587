from django import template
from django.utils import timezone

from reservo_site.common.registries import Trouble
from reservo_site.operations.troubles import disk_troubles, recorded_troubles, setting_troubles

register = template.Library()


@register.inclusion_tag("admin/troubles.html")
def troubles() -> dict[str, list[Trouble]]:
    return {"troubles": [*setting_troubles(), *disk_troubles(), *recorded_troubles(now=timezone.now())]}
