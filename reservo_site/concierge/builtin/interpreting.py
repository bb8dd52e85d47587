"""Turns each thing asked into a command, against where the conversation stands."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, get_args

from reservo_site.bookings.selection import Selection
from reservo_site.concierge.builtin.accounting import left_over
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.continuing import meant_action
from reservo_site.concierge.builtin.grouping import FEE_TOPICS, OUTSIDE, Ask, Reading, proposes, takes_values
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import Phrase, joined
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.reading.asides import read_aside, with_the_talk
from reservo_site.concierge.builtin.reading.bookings import read_selection
from reservo_site.concierge.builtin.reading.guests import UNNAMED, order_in, with_meeting
from reservo_site.concierge.builtin.reading.mentions import Mention, mentions_in
from reservo_site.concierge.builtin.reading.moves import Move, part_move
from reservo_site.concierge.builtin.reading.numbers import option_in, with_numbers_read
from reservo_site.concierge.builtin.reading.stays import read_charges, read_stays
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.capability import Capability, registry
from reservo_site.concierge.details import Details, Source
from reservo_site.concierge.dialogue.commands import Aside, AskFee, CannotHandle, Choose, Clarify, Command, Set, Start
from reservo_site.concierge.dialogue.slots import Slots
from reservo_site.concierge.dialogue.state import State
from reservo_site.concierge.situation import Situation


@dataclass(frozen=True)
class Interpreter:
    reading: Reading
    state: State
    situation: Situation
    catalog: Catalog
    learnt: Shipped
    library: Library
    today: date

    def commands(self) -> list[Command]:
        commands: list[Command] = []
        for ask in self.reading.asks:
            if ask.label == "policy":
                commands.append(self._policy_question(ask))
            elif ask.label in OUTSIDE:
                commands.append(CannotHandle(ask.words))
            elif ask.label == "check_in" and (
                ask.head.confidence < PROPOSE or ask.phrase.says("negation", "if") or ask.phrase.is_asked
            ):
                commands.append(Start(action="booking", words=ask.words))  # It writes with no yes.
            elif takes_values(ask.label):
                is_first = not any(
                    isinstance(one, Start | Set | Choose) and takes_values(one.action) for one in commands
                )
                commands += self._request(ask, self.state if is_first else State())
            else:
                commands.append(Start(action=ask.label, words=ask.words))
        return commands

    @cached_property
    def _aside(self) -> Aside:
        def bookings_in(remarks: list[Phrase]) -> tuple[Selection, ...]:
            selections = (read_selection(phrase, mentions_in(phrase))[0] for phrase in remarks)
            return tuple(selection for selection in selections if selection.wanted[0].names_any)

        chatter = self.reading.chatter
        return Aside(read_aside(chatter, self.today), bookings_in(chatter), bookings_in(self.reading.kept))

    def _policy_question(self, ask: Ask) -> Command:
        phrase = ask.phrase
        is_general = phrase.says("in_general") and not phrase.says("if")
        if (
            ask.head.topic not in FEE_TOPICS
            or is_general
            or not (phrase.entities or phrase.says("about_it", "mine", "price"))
        ):
            return Start(action="policy", words=ask.words)
        mentions = [replace(mention, role="wanted") for mention in mentions_in(phrase)]  # "What if I skip Friday?"
        return AskFee(
            action="policy",
            words=ask.words,
            variants=tuple(read_stays(phrase, mentions, registry()["quote"], base=None)[0]),
            selection=read_selection(phrase.where(lambda token: "except" not in token.cues), mentions)[0],
            aside=self._aside,
            is_personal=phrase.says("mine", "price") or any(remark.says("mine") for remark in self.reading.chatter),
        )

    def _request(self, ask: Ask, state: State) -> list[Command]:
        action, carries_on = meant_action(ask, state, only_asking=bool(self.reading.kept))
        option, phrase = _picked(ask.phrase, action, state, carries_on=carries_on)
        if option is not None and (carries_on or ask.label == "details"):
            action = state.options[option].action if state.choices else action  # type: ignore[assignment]
        if not action:
            is_a_mere_reply = state.is_open and not phrase.entities and not ask.conditions
            is_a_remark = any(other.label != "details" for other in self.reading.asks) and not state.is_open
            return [] if is_a_mere_reply or is_a_remark else [CannotHandle(ask.words)]

        capability = registry()[action]
        phrase = with_the_talk(phrase, self.reading.chatter, capability)
        phrase = with_numbers_read(phrase, action=action, state=state if carries_on else State())
        continued = state if carries_on or option is not None else State()
        variants, selection, unused = self._slots(phrase, capability, continued, is_picked=option is not None)
        if capability.proposes and (left := self._left_over(ask, action, variants[0], unused)):
            return self._refusals(ask, action, left)
        if action == ask.label and not carries_on and (rival := _rival(ask)):
            return [Clarify((action, rival))]

        request: dict[str, Any] = {
            "action": action,
            "words": ask.words,
            "variants": tuple(variants),
            "selection": selection,
            "aside": self._aside,
            "wants_the_cheapest": any(one.phrase.says("cheapest") for one in self.reading.asks)
            and not phrase.says("otherwise"),
        }
        if option is not None:
            return [Choose(**request, option=option, only=phrase.says("only"))]
        if carries_on:
            only = phrase.says("only") and bool(phrase.tagged("room", "day"))
            return [Set(**request, only=only, as_well=phrase.says("another"))]
        has_no_verb = (
            ask.clauses[0].label == "details"
            and ask.head is not ask.clauses[0]
            and ask.head.phrase is ask.clauses[0].phrase
        )
        follows_on = (
            phrase.says("same") or has_no_verb or (phrase.opens_with("also", "correction") and state is self.state)
        )
        return [Start(**request, follows_on=follows_on, any_of_the_rooms=phrase.says("all_rooms"))]

    def _left_over(self, ask: Ask, action: str, said: Slots, unused: list[Token]) -> list[Phrase]:
        """Less what will be asked about anyway: a room that the space lacks, and guests with no address."""
        left = left_over(ask, action, unused=unused, learnt=self.learnt)
        if ask.phrase.says("several") and action in ("cancel", "move") and not self._aside.kept:
            left += self.reading.kept  # "Keep the ones with clients, and cancel the rest."
        is_unknown_room = said.room and said.room not in self.catalog.room_names
        asked_about = [name for name in (*said.guests, *said.uninvite) if "@" not in name and name != UNNAMED]
        asked_about += [said.room or ""] * bool(is_unknown_room)
        if not left and self._changes_nothing(ask, action, said):
            return [ask.phrase]
        is_asked_about = len(left) == 1 and any(name in left[0].typed or left[0].typed in name for name in asked_about)
        return [] if is_asked_about else left

    def _changes_nothing(self, ask: Ask, action: str, said: Slots) -> bool:
        """Then its unusual words are the request: "sublet my room to a friend"."""
        if action == "edit":
            return not (said.title or said.guests or said.uninvite or said.extras or self.state.action == "edit")
        is_empty = replace(said, joint="", unclear=()) == Slots()
        return action == "move" and is_empty and not (ask.phrase.says("move") or self.state.action == "move")

    def _slots(
        self, phrase: Phrase, capability: Capability, state: State, *, is_picked: bool
    ) -> tuple[list[Slots], Selection | None, list[Token]]:
        """What it sets, which bookings it means, and the values that it could not use.

        `state` is empty unless the phrase carries on the request in it.
        """
        mentions, slots = mentions_in(phrase), capability.slots
        is_settled = is_picked or bool(state.booking_ids and "booking" not in state.missing)
        if "month" in slots:
            return [read_charges(phrase, self.today)], None, []
        if "booking_ids" not in slots:
            variants, unused = read_stays(phrase, mentions, capability, base=state.focus[-1] if state.focus else None)
            if "tier" not in slots or capability.proposes:
                return variants, None, unused
            has_no_stay = phrase.tagged("day") and not (variants[0].minutes or variants[0].start)
            is_about_theirs = has_no_stay and phrase.says("if", "move", "mine", "booking_word")
            own = read_selection(phrase, [m for m in mentions if m.slot == "day"])[0] if is_about_theirs else None
            return self._with_plans(variants, phrase), own, unused
        if "start" in slots and capability.proposes:
            return self._old_and_new(phrase, mentions, capability, state, is_settled=is_settled)
        said = Slots()
        if "guests" in slots:
            people = next((token["head_count"] for token in phrase.tagged("head_count")), None)
            said = with_meeting(Slots(extras=order_in(mentions), people=people), phrase, is_an_edit=True)
            mentions = [m for m in mentions if m.slot not in ("title", "address", "extra", "head_count")]
        picking = [m for m in mentions if not (m.slot == "start" and phrase.says("late") and not capability.proposes)]
        selection, unused = read_selection(phrase, picking)
        names_any = selection != Selection(several=selection.several)
        if is_picked or not (names_any or (capability.proposes and not (is_settled and "guests" in slots))):
            return [said], None, [] if is_picked else unused
        return [said], replace(selection, several=selection.several or not capability.proposes), unused

    def _old_and_new(
        self, phrase: Phrase, mentions: list[Mention], capability: Capability, state: State, *, is_settled: bool
    ) -> tuple[list[Slots], Selection | None, list[Token]]:
        among = [b for b in self.situation.bookings if b.pk in state.booking_ids] or self.situation.bookings
        said = joined([phrase, *self.reading.chatter]) if len(mentions) == 1 else phrase
        source = next(
            (name for name in get_args(Source) if said.says(f"{name}_stay") and "source" in capability.slots), None
        )
        if is_settled or source:
            move = Move(phrase, new=[m for m in mentions if not (source == "last" and _is_past(m, self.today))])
        else:
            move = part_move(phrase, mentions, among, was_asked_which=bool(state.focus))
        selection, unused = read_selection(move.old_words, move.old)
        variants, more = read_stays(move.new_words, move.new, capability, base=Details())
        if "source" not in capability.slots and any(variant.joint != "or" for variant in variants[1:]):
            more.append(move.new[-1].token)  # A booking cannot go to two places.
        if is_settled or source:
            return [replace(variant, source=source) for variant in variants], None, more
        return variants, selection, unused + more

    def _with_plans(self, variants: list[Slots], phrase: Phrase) -> list[Slots]:
        if len(variants) == 1 and phrase.says("both_plans"):
            return [replace(variants[0], tier=names[0]) for names in self.catalog.plans] or variants
        if len(variants) == 1 and variants[0].tier and phrase.says("against_mine"):
            return [replace(variants[0], tier=self.situation.plan.name), *variants]
        return variants

    def _refusals(self, ask: Ask, action: str, left: list[Phrase]) -> list[Command]:
        """An honest no, and the policy on the thing, where the space has one."""
        commands: list[Command] = [CannotHandle(phrase.typed, action) for phrase in left]
        if left[0] not in ask.conditions and self.library.covers(left[0]):
            commands.append(Start(action="policy", words=left[0].typed))
        return commands


def _picked(phrase: Phrase, action: str, state: State, *, carries_on: bool) -> tuple[int | None, Phrase]:
    """Which of the state's options the phrase picks, and the rest of it."""
    is_about_bookings = "booking_ids" in registry()[action or "book"].slots
    if is_about_bookings and not (carries_on and (state.choices or state.stage != "proposed")):
        return None, phrase  # "The second" is then a place among the bookings, which the selection reads.
    if not carries_on and (phrase.tagged("length") or (state.choices and phrase.tagged("day"))):
        return None, phrase
    return option_in(phrase, len(state.options), are_numbered=state.are_numbered) or (None, phrase)


def _rival(ask: Ask) -> str | None:
    """Another capability that is about as likely, where no listed word speaks for this one."""
    rival = next((label for label in ask.head.chances if label != ask.label), "")
    is_unsure = ask.head.confidence < (PROPOSE if ask.label == "cancel" else ANSWER)
    is_torn = is_unsure and ask.head.chance_of(rival) > ANSWER / 2 and not ask.phrase.says(ask.label)
    return rival if is_torn and proposes(rival) and proposes(ask.label) else None


def _is_past(mention: Mention, today: date) -> bool:
    return "day" in mention.token and mention.token["day"].date < today
