"""Requests about the member's own bookings: to move or cancel them."""

from dataclasses import replace

from reservo_site.bookings.models import Booking
from reservo_site.bookings.stays import DAY
from reservo_site.common import formats
from reservo_site.concierge.builtin.grammar.days import WEEK, Day
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in, with_numbers_read
from reservo_site.concierge.builtin.requests.mentions import Mention, mentions_in, variants_of
from reservo_site.concierge.builtin.requests.own_bookings import Move, chosen, fits, part_move, ruled_out, selected
from reservo_site.concierge.builtin.requests.when import Draft, relative_change, with_change
from reservo_site.concierge.builtin.state import State
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.details import Details

NEW_VALUES = ("room", "date", "start", "end", "minutes", "people")


def _which(details: Details, candidates: list[Booking]) -> Draft:
    return Draft(details.but(booking_ids=[booking.pk for booking in candidates]), unclear=["booking"])


def _among(phrase: Phrase, context: Context, carries_on: bool) -> list[Booking]:
    """The bookings to choose from: those just spoken of, if the phrase names none by itself."""
    names_one = phrase.tagged("room", "day", "period", "start", "range") and not phrase.tagged("ordinal")
    in_focus = context.bookings_in_focus()
    if in_focus and carries_on and context.state.stage == "asked":
        return in_focus
    return (
        context.bookings if names_one or (phrase.says("several") and len(in_focus) < 2) else in_focus or context.bookings
    )


def read_cancellation(phrase: Phrase, context: Context, *, carries_on: bool) -> list[Draft]:
    state = context.state
    phrase = with_numbers_read(phrase, action="cancel", state=state if carries_on else State())
    bookings = _among(phrase, context, carries_on)
    changes_one = carries_on and state.stage == "proposed" and not phrase.says("also")
    details = Details(action="cancel", replaces=state.focus[0].replaces if changes_one else None)
    if carries_on and state.stage == "asked" and not phrase.says("several"):
        if (index := choice_in(phrase, len(state.choices))) is not None:
            return [Draft(state.choices[index])]

    spared = ruled_out(bookings, phrase, context.reading.kept)
    groups = selected(bookings, phrase)
    if (
        not phrase.tagged("room", "day", "period", "start", "range")
        and len(groups[0]) > 1
        and not phrase.says("several")
    ):
        hints = [
            group for said in context.reading.chatter if said.entities for group in selected(bookings, said) if group
        ]
        groups = hints[:1] or groups
    ids: list[int] = []
    for group in groups:
        group = [booking for booking in group if booking not in spared] or (
            group if len(group) == 1 and phrase.entities else []
        )
        whole_series = state.stage == "done" and not phrase.entities
        means_all = phrase.says("several") or phrase.tagged("repeats") or whole_series
        if not means_all or phrase.says("one_of") or phrase.tagged("ordinal"):
            group = chosen(group, phrase)
            if len(group) > 1:
                return [_which(details, group)]
        ids += [booking.pk for booking in group] or [0]
    return [Draft(details.but(booking_ids=list(dict.fromkeys(ids))[:60]))]


def read_move(phrase: Phrase, context: Context, *, carries_on: bool) -> list[Draft]:
    state = context.state if carries_on else State()
    base = state.focus[-1] if state.action == "move" else Details(action="move")
    if (index := choice_in(phrase, len(state.choices)) if state.stage in ("asked", "refused") else None) is not None:
        base = state.choices[index]
        phrase = replace(phrase, tokens=tuple(t for t in phrase if not t.any("ordinal", "number")))
        state = replace(state, missing=[])
    phrase = with_numbers_read(phrase, action="move", state=state)

    settled = [booking for booking in context.bookings if [booking.pk] == base.booking_ids]
    if settled and "booking" not in state.missing:
        move = Move(settled, target=mentions_in(phrase))
    else:
        among = context.bookings_in_focus() if "booking" in state.missing else context.bookings
        move = part_move(among, phrase)
        if "booking" in state.missing and not move.source and len(move.target) == 1 and base.as_json(*NEW_VALUES):
            picks = [booking for booking in among if fits(booking, move.target[0].token)]
            move = Move(picks, [move.target[0].token]) if picks else move
        move.candidates = _narrowed_further(move, phrase, context)

    shift, extra = relative_change(phrase, has_new_start=any(mention.slot == "start" for mention in move.target))
    if shift or extra:
        move.target = [mention for mention in move.target if mention.slot not in ("length", "weeks")]
    shift, extra = shift or base.shift_minutes or 0, extra or base.extra_minutes or 0
    base = base.but(shift_minutes=None, extra_minutes=None)
    if len(move.candidates) != 1:
        wanted = _target(base, move.target, phrase, context).details
        wanted = wanted.but(shift_minutes=shift or None, extra_minutes=extra or None)
        return [_which(wanted, move.candidates) if move.candidates else Draft(wanted.but(booking_ids=[]))]

    booking = move.candidates[0]
    start = formats.local(booking.starts_at)
    old = Details(action="move", date=start.date(), start=start.time(), minutes=booking.stay.minutes)
    current = Details.model_validate({**old.as_json(), **base.as_json(), "booking_ids": [booking.pk]})
    draft = _target(current, [_beside(mention, old) for mention in move.target], phrase, context)
    draft.details = with_change(draft.details, shift, extra)
    if draft.details.as_json("date", "start", "minutes") == old.as_json("date", "start", "minutes"):
        draft.details = draft.details.but(date=None, start=None, minutes=None)  # So that the tool asks what changes.
    return [draft]


def _narrowed_further(move: Move, phrase: Phrase, context: Context) -> list[Booking]:
    candidates = move.candidates
    if len(candidates) > 1 and not move.source:
        hints = [group for said in context.reading.chatter if said.entities for group in selected(candidates, said)]
        in_focus = context.bookings_in_focus()
        candidates = next(filter(None, hints), None) or in_focus or candidates
    says_which = phrase.tagged("ordinal") or (phrase.tagged("next", "last") and not phrase.says("later", "earlier"))
    return (
        chosen(candidates, replace(phrase, tokens=tuple(t for t in phrase if not t.any("start", "range", "length"))))
        if says_which
        else candidates
    )


def _beside(mention: Mention, old: Details) -> Mention:
    """For a booking that is moved, "next week" is its own weekday of that week."""
    token = mention.token
    if "period" in token and token["period"][1] - token["period"][0] == WEEK - DAY and old.date:
        day = token["period"][0] + old.date.weekday() * DAY
        return replace(mention, token=Token(token.text, token.start, token.end, {"day": Day(day)}))
    return mention


def _target(base: Details, mentions: list[Mention], phrase: Phrase, context: Context) -> Draft:
    variant = variants_of(mentions)[-1 if phrase.says("correction") else 0]
    start = variant.slots.get("start")
    if start and "start" in start and start["lead"] in ("to", "a") and "day" not in variant.slots:
        if phrase.says("longer_verb", "shorter_verb", "ending") and not phrase.tagged("length"):  # "Extend it to five."
            variant.slots["end"] = Token(
                start.text, start.start, start.end, {"end": variant.slots.pop("start")["start"]}
            )
    after_source = min((mention.token.start for mention in mentions), default=0)
    words = replace(phrase, tokens=tuple(t for t in phrase if t.start >= after_source and "now" not in t))
    draft = context.timekeeper.apply(variant, base, words)
    said = [mention.token for chatter in context.reading.chatter for mention in mentions_in(chatter)]
    if "room" in variant.slots:
        draft.details = draft.details.but(room=variant.slots["room"]["room"])
    elif counts := [token for token in [*variant.slots.values(), *said] if "head_count" in token]:
        draft.details = draft.details.but(people=counts[0]["head_count"])
    return draft
