from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework import mixins, serializers, viewsets

from reservo_site.accounts.credentials import signed_in

Row = TypeVar("Row", bound=Model)


class OwnViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Row]):
    # Another member's object is a 404, because it is never in the queryset.
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Row]:
        rows = super().get_queryset()
        return rows.none() if getattr(self, "swagger_fake_view", False) else rows.filter(member=signed_in(self.request))


def validated(serializer_class: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = serializer_class(data={} if data is None else data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
