"""Logos and photos. They are rows, so that a backup and every web process have them."""

from hashlib import sha256
from typing import Self

from django.db import models
from django.urls import reverse


class Picture(models.Model):
    # Named after its content, so that browsers may keep it for ever.
    name = models.CharField(max_length=40, primary_key=True)
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, content: bytes, *, suffix: str) -> Self:
        return cls(name=f"{sha256(content).hexdigest()[:32]}.{suffix}", content=content)

    @staticmethod
    def path_of(name: str | None) -> str:
        return reverse("portal:picture", args=[name]) if name else ""
