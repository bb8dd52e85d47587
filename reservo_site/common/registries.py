"""What the installed apps declare, so that no central list needs to know of them."""

from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def app_modules(name: str) -> list[ModuleType]:
    """The module of this name in each of our apps that has one, lowest layer first."""
    ours = [app for app in reversed([*apps.get_app_configs()]) if app.name.startswith("reservo_site.")]
    return [import_module(f"{app.name}.{name}") for app in ours if module_has_submodule(app.module, name)]


def declared(module: str, name: str) -> list[Any]:
    """All that the apps list as `name` in their `module`."""
    return [item for found in app_modules(module) for item in getattr(found, name, ())]
