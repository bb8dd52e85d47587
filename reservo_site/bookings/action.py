"""What an action is, and the registry of them.

An action is one kind of change that needs its member's yes: a subclass of `Action` in a module of an app's `actions`
package. Proposing, confirming, undoing, the cards and the API all derive from here.
"""

from collections.abc import Hashable
from datetime import datetime, timedelta
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, ClassVar

from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel, Field, InstanceOf

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Proposal, Space
from reservo_site.bookings.refusals import NothingToUndo, TermsChanged
from reservo_site.common import formats
from reservo_site.common.registries import app_modules

_registered: dict[str, type["Action"]] = {}


class Action(BaseModel):
    """A proposal, with what its kind does. The fields that a subclass adds are the proposal's `payload`."""

    name: ClassVar[str]  # As proposals store it, and as its capability and its card are called.
    label: ClassVar[StrOrPromise]
    done: ClassVar[StrOrPromise]  # What a page says after the yes. It may use `stay` and the payload.
    turn: ClassVar[int] = 2  # Within one yes, what frees a room (0) and what moves (1) go before what may need it.
    frees_time: ClassVar[bool] = False  # It gives up the time that its booking has.
    takes_time: ClassVar[bool] = False  # It takes the proposal's stays.
    keeps_price: ClassVar[bool] = False  # It gives back and draws no included time for either.

    proposal: InstanceOf[Proposal] = Field(exclude=True)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "name") and _registered.setdefault(cls.name, cls) is not cls:
            raise ImproperlyConfigured(f"Two actions are called {cls.name!r}.")

    @classmethod
    def draft(cls, member: User, *, now: datetime, price_cents: int = 0, **payload: Any) -> Proposal:
        """An unsaved proposal. `drafts.draft` makes one that has a room and times."""
        expires_at = now + timedelta(minutes=Space.load().proposal_minutes)
        proposal = Proposal(member=member, action=cls.name, price_cents=price_cents, expires_at=expires_at)
        proposal.payload = cls(proposal=proposal, **payload).model_dump(mode="json")
        return proposal

    def renew(self, now: datetime) -> Proposal:
        """Check it again, and propose it at the price and terms that hold now."""
        raise NotImplementedError

    def carry_out(self, now: datetime) -> list[Booking]:
        """Called once, under the member's lock and just after `renew`. Returns the bookings that it made or changed."""
        raise NotImplementedError

    def opposite(self, now: datetime) -> list[Proposal]:
        """What would undo it once it is done, under the ordinary rules and fees."""
        raise NothingToUndo(_("I can't undo that. Please ask at reception."))

    def renew_as(self, name: str, now: datetime, **meeting: Any) -> Proposal:
        """Its stay as another action would propose it, for two that are each other's opposite."""
        old = self.proposal
        stay = {"room": old.room, "starts_at": old.starts_at, "ends_at": old.ends_at}
        return action_of(Proposal(action=name, member=old.member, **stay, **meeting)).renew(now)

    def check_terms(self, current: Proposal) -> None:
        """Refuse if what holds now is not what the member said yes to."""
        shown = self.proposal
        if current.fee_cents != shown.fee_cents:
            fee = formats.money(current.fee_cents)
            raise TermsChanged(_("The fee is now %(fee)s, so I have done nothing.") % {"fee": fee})
        if current.price_cents != shown.price_cents:
            raise price_changed(current)
        if (current.included_minutes, current.lost_minutes) != (shown.included_minutes, shown.lost_minutes):
            raise TermsChanged(_("The included time that this would cost has changed, so I have done nothing."))
        if (current.free_until, current.fee_percent) != (shown.free_until, shown.fee_percent):
            raise TermsChanged(_("The cancellation terms have changed, so I have done nothing."))

    def price_beside(self, others: list[Proposal]) -> None:
        """For an action whose price depends on the bookings and moves of the same yes, which are priced by now."""

    @property
    def booking(self) -> Booking:
        """The one that it changes, as it is now."""
        return Booking.objects.get(pk=self.proposal.booking_id or 0)

    def booking_as_left(self) -> Booking:
        booking = self.booking
        if booking.sequence > self.proposal.booking_sequence + 1:
            raise NothingToUndo(_("That booking has changed again since, so tell me how you would like it."))
        return booking

    @property
    def subject(self) -> Hashable:
        """Of two proposals with one subject, only the later stands."""
        return self.proposal.booking_id or tuple(self.proposal.stays) or (self.name, self.model_dump_json())

    @property
    def needs_approval(self) -> bool:
        return False

    @property
    def amount_cents(self) -> int | None:
        """The figure on its card."""
        return self.proposal.price_cents

    @property
    def replaces(self) -> str:
        """A sentence for the page that confirms it, where no chat has said what is given up."""
        return ""

    @property
    def particulars(self) -> dict[str, Any]:
        """What its sentences and the API have beside the fields of every proposal."""
        return self.model_dump(mode="json")

    @property
    def card(self) -> str:
        return f"actions/{self.name}.html"


@cache
def registry() -> dict[str, type[Action]]:
    for app in app_modules("actions"):
        for module in iter_modules(getattr(app, "__path__", [])):
            import_module(f"{app.__name__}.{module.name}")
    return dict(sorted(_registered.items()))


def action_of(proposal: Proposal) -> Action:
    return registry()[proposal.action](proposal=proposal, **proposal.payload)


def turn_of(name: str) -> int:
    return registry().get(name, Action).turn


def price_changed(current: Proposal) -> TermsChanged:
    price = formats.money(current.price_cents)
    return TermsChanged(_("The price is now %(price)s, so I have done nothing.") % {"price": price})
