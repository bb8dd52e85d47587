"""The answer to a message that asks for nothing."""

from django.utils.translation import gettext as _

from reservo_site.concierge.capability import registry
from reservo_site.concierge.parts import Listing


def small_talk(kind: str) -> str:
    replies = {
        "hello": _("Hello! I can quote, book, move or cancel a meeting room, or tell you our house rules."),
        "thanks": _("You're welcome! Write whenever you need a room."),
        "yes": _("Very good. Tell me if you need anything else."),
        "unsure": _("No hurry. Nothing changes until you say yes."),
        **dict.fromkeys(("no", "retract"), _("All right, I have changed nothing.")),
    }
    offers = [str(capability.offer) for capability in registry().values() if capability.offer]
    closing = _("Tell me what you need, several things at once if you like. Nothing changes until you say yes.")
    return replies.get(kind) or "\n\n".join([Listing(_("I can:"), items=offers).plain, closing])
