from django import template
from django.utils import timezone

from reservo_site.common.registries import Trouble
from reservo_site.operations.troubles import all_troubles

register = template.Library()


@register.inclusion_tag("admin/troubles.html")
def troubles() -> dict[str, list[Trouble]]:
    return {"troubles": all_troubles(now=timezone.now())}
