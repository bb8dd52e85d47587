"""A form field for a logo or a photo, and the admin that saves it."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.bookings.models import Picture
from reservo_site.bookings.space.pictures import Shape, delete_unused_pictures, picture_from


@dataclass
class Stored:
    """What Django's file input needs to offer a link to the picture, and a box that clears it."""

    url: str

    def __str__(self) -> str:
        return str(_("See the picture"))


class PictureField(forms.FileField):
    """Cleans to a new picture, to False for "clear", or to what was there."""

    def __init__(self, label: StrOrPromise, shape: Shape) -> None:
        widget = forms.ClearableFileInput({"accept": "image/jpeg,image/png,image/webp"})
        super().__init__(label=label, required=False, widget=widget, help_text=_("JPEG, PNG or WebP, up to 4 MB."))
        self.shape = shape

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        return picture_from(upload, self.shape) if upload else None


class PictureAdmin(admin.ModelAdmin[Any]):
    """For a model whose form has a PictureField named `picture`, which fills the foreign key `picture_key`."""

    picture_key: str

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        if "picture" in form.base_fields:
            field = form.base_fields["picture"] = copy(form.base_fields["picture"])
            path = Picture.path_of(getattr(obj, f"{self.picture_key}_id", None))
            field.initial = Stored(path) if path else None
        return form

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        may_upload = obj is None or self.has_change_permission(request, obj)
        return [name for name in super().get_fields(request, obj) if name != "picture" or may_upload]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if "picture" in form.changed_data:
            if picture := form.cleaned_data["picture"] or None:
                picture.save()
            setattr(obj, self.picture_key, picture)
        super().save_model(request, obj, form, change)
        delete_unused_pictures()
