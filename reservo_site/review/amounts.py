"""Links each amount in an answer to the tool result that it came from."""

import re

from django.urls import reverse
from django.utils import translation

from agents.guards import amounts_in, leaves
from reservo_site.chat.models import Turn
from reservo_site.common.formats import money
from reservo_site.review.trace_page import Lane

# A model may write an amount its own way, such as "60 dólares".
OWN_WAY = r"[$€£] ?\d[\d.,]*(?<![.,])|\d[\d.,]* ?(?:US\$|[$€£]|USD|EUR|d[oó]l+ar\w*|euros?|pesos?)"
Piece = tuple[str, str]  # Text, and the address that it links to, if any.


def amount_sources(turn: Turn, lanes: list[Lane]) -> dict[int, str]:
    sources: dict[int, str] = {}
    for call in (call for lane in lanes if not lane.run.abandoned for call in lane.calls):
        for key, value in leaves(call.result):
            if key.endswith("_cents") and isinstance(value, int):
                sources.setdefault(value, f"#{call.anchor}")
    for fact in turn.facts:
        if fact["kind"] == "fee" and fact["price_cents"] in sources:  # Code worked the fee out from this price.
            sources.setdefault(fact["fee_cents"], sources[fact["price_cents"]])
    # A yes, or a proposal shown again, repeats amounts from the turn that proposed.
    proposing = Turn.objects.filter(conversation=turn.conversation_id, pk__lt=turn.pk, proposals__isnull=False)
    proposed = proposing.order_by("-id").values_list("pk", "proposals__price_cents", "proposals__fee_cents")
    for pk, *amounts in proposed[:10]:
        for cents in filter(None, amounts):
            sources.setdefault(cents, reverse("admin:chat_turn_change", args=[pk]))
    return sources


def with_links(paragraph: str, language: str, sources: dict[int, str]) -> list[Piece]:
    with translation.override(language):
        written = {money(cents): address for cents, address in sources.items()}
    amount = "|".join([*map(re.escape, sorted(written, key=len, reverse=True)), OWN_WAY])
    pieces = re.split(f"({amount})", paragraph)

    def address_of(amount: str) -> str:
        return written.get(amount) or next((sources.get(int(cents), "") for cents in amounts_in(amount)), "")

    # Splitting on a group puts the amounts at the odd places.
    return [(text, address_of(text) if index % 2 else "") for index, text in enumerate(pieces)]
