from django import template
from django.utils import timezone

from reservo_site.operations.troubles import Trouble, all_troubles

register = template.Library()


@register.inclusion_tag("admin/troubles.html")
def troubles() -> dict[str, list[Trouble]]:
    return {"troubles": all_troubles(now=timezone.now())}
