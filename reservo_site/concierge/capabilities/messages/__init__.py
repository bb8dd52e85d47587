"""The member's messages to reception that staff have not closed."""

from typing import Literal

from django.utils.text import Truncator
from django.utils.translation import gettext as _, gettext_lazy, ngettext

from agents.tools import Arguments, Outcome, final_tool
from reservo_site.common import formats
from reservo_site.common.text import one_line
from reservo_site.concierge.capability import SUPERVISOR, Capability
from reservo_site.concierge.facts import Fact, Moment, Place, Row, and_more, found
from reservo_site.concierge.parts import Listing, Part
from reservo_site.concierge.situation import Situation

MOST_LISTED = 10


class MessageRow(Row):
    text: str
    sent: Moment
    reply: str | None = None

    @property
    def line(self) -> str:
        values = {"text": Truncator(one_line(self.text)).chars(80), "when": formats.moment(self.sent)}
        if self.reply:
            return _("“%(text)s” They replied: “%(reply)s”") % (values | {"reply": one_line(self.reply)})
        return _("“%(text)s” Sent on %(when)s, with no reply yet.") % values


class MessagesFact(Fact):
    place = Place.NOTE

    kind: Literal["messages"] = "messages"
    count: int
    messages: list[MessageRow]

    def parts(self) -> list[Part]:
        if not self.count:
            return [Part(_("You have no open message with reception. Tell me if I should pass one on."), [self])]
        heading = ngettext(
            "Reception still has your message open:", "Reception still has these messages of yours open:", self.count
        )
        lines = [row.line for row in self.messages]
        return [Listing(heading, [self], lines, footer=and_more(self.count - len(lines)))]


@final_tool
def list_messages(situation: Situation, given: Arguments) -> Outcome:
    """The member's open messages to reception, faults too, with any replies. For "any news on that?"."""
    rows = [MessageRow(text=text, sent=sent, reply=reply) for text, sent, reply in situation.open_messages()]
    return found(MessagesFact(count=len(rows), messages=rows[-MOST_LISTED:]))


CAPABILITY = Capability(
    name="messages",
    tool=list_messages,
    agents=(SUPERVISOR,),
    did=gettext_lazy("Listed the open messages"),
    facts=(MessagesFact,),
    chat_only=True,
)
