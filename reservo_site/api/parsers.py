import io
import re
from collections.abc import Mapping
from itertools import accumulate
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

DEEPEST = 20
STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class ShallowJSONParser(JSONParser):
    """Refuses deep nesting before parsing, where Python's parser would run out of stack."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        brackets = re.findall(rb"[\[\]{}]", STRING.sub(b"", body))
        if any(depth > DEEPEST for depth in accumulate(1 if mark in b"[{" else -1 for mark in brackets)):
            raise ParseError(_("The JSON is nested more than %(most)d levels deep.") % {"most": DEEPEST})
        return super().parse(io.BytesIO(body), media_type, {"encoding": "utf-8"})
