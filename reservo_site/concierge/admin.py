from django.contrib import admin

from agents.models import ModelPrice
from reservo_site.common.admin_tools import SingletonAdmin
from reservo_site.concierge.models import AssistantSettings


@admin.register(AssistantSettings)
class AssistantSettingsAdmin(SingletonAdmin):
    def ensure_row(self) -> None:
        AssistantSettings.objects.get_or_create(pk=1)


@admin.register(ModelPrice)
class ModelPriceAdmin(admin.ModelAdmin[ModelPrice]):
    list_display = ["model", "input", "cached", "cache_write", "output"]
