"""Turns each thing asked into a command, against where the conversation stands."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from reservo_site.bookings.selection import Selection
from reservo_site.concierge.builtin.accounting import left_over
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.continuing import meant_action
from reservo_site.concierge.builtin.grouping import FEE_TOPICS, OUTSIDE, Ask, Reading, takes_values
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.reading.bookings import read_selection
from reservo_site.concierge.builtin.reading.mentions import mentions_in
from reservo_site.concierge.builtin.reading.moves import Move, part_move
from reservo_site.concierge.builtin.reading.numbers import option_in, with_numbers_read
from reservo_site.concierge.builtin.reading.stays import read_aside, read_charges, read_stays
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.capability import Capability, registry
from reservo_site.concierge.details import Details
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
        mentions = mentions_in(phrase)
        return AskFee(
            action="policy",
            words=ask.words,
            variants=tuple(read_stays(phrase, mentions, registry()["quote"], base=None, today=self.today)[0]),
            selection=read_selection(phrase, mentions)[0],
            aside=self._aside,
            is_personal=phrase.says("mine", "price") or any(remark.says("mine") for remark in self.reading.chatter),
        )

    def _request(self, ask: Ask, state: State) -> list[Command]:
        phrase = ask.phrase
        action, carries_on = meant_action(ask, state, only_asking=bool(self.reading.kept))
        picked = None
        if state.options and (carries_on or "booking_ids" not in registry().get(action, registry()["book"]).slots):
            picked = option_in(
                phrase, len(state.options), are_numbered=bool(state.choices) and state.stage != "proposed"
            )
        if picked and state.stage == "asked" and not state.missing:  # It had been torn between two capabilities.
            action = state.options[picked[0]].action or ""
        if not action:
            return (
                [CannotHandle(ask.words)] if not (state.is_open and not phrase.entities and not ask.conditions) else []
            )
        capability = registry()[action]
        if picked and state.stage == "proposed" and "booking_ids" in capability.slots and not state.choices:
            picked = None  # A place among the bookings, which the selection reads.
        phrase = with_numbers_read(
            picked[1] if picked else phrase, action=action, state=state if carries_on else State()
        )
        variants, selection, unused = self._slots(
            phrase, capability, state if carries_on or picked else State(), bool(picked)
        )

        if capability.proposes and (left := left_over(ask, action, unused=unused, learnt=self.learnt)):
            names_a_room = (
                len(left) == 1
                and variants[0].room
                and variants[0].room in left[0].typed
                and variants[0].room not in self.catalog.room_names
            )
            if not names_a_room:
                return self._refusals(ask, action, left)
        rival = next((label for label in ask.head.chances if label != action), "")
        if (
            action == ask.label
            and not carries_on
            and ask.head.confidence < 0.3
            and takes_values(rival)
            and rival != "details"
            and not phrase.says(action)
        ):
            return [Clarify((action, rival))]
        shared = {
            "action": action,
            "words": ask.words,
            "variants": tuple(variants),
            "selection": selection,
            "aside": self._aside,
            "wants_the_cheapest": any(one.phrase.says("cheapest") for one in self.reading.asks)
            and not phrase.says("otherwise"),
        }
        if picked:
            return [Choose(**shared, option=picked[0], only=phrase.says("only"))]
        if carries_on:
            only = phrase.says("only") and bool(phrase.tagged("room", "day"))
            return [Set(**shared, only=only, as_well=phrase.says("another"))]
        follows_on = phrase.says("same") or (phrase.opens_with("also", "correction") and state is self.state)
        follows_on |= (
            ask.clauses[0].label == "details" and ask.label != "details" and ask.head.phrase is ask.clauses[0].phrase
        )
        return [Start(**shared, follows_on=follows_on, any_of_the_rooms=phrase.says("all_rooms"))]

    def _slots(
        self, phrase: Phrase, capability: Capability, state: State, is_picked: bool
    ) -> tuple[list[Slots], Selection | None, list[Token]]:
        """`state` is empty unless the phrase carries on the request in it."""
        mentions, base = mentions_in(phrase), state.focus[-1] if state.focus else None
        if "month" in capability.slots:
            return [read_charges(phrase, self.today)], None, []
        if "booking_ids" not in capability.slots:
            variants, unused = read_stays(phrase, mentions, capability, base=base, today=self.today)
            return (
                self._with_plans(variants, phrase)
                if "tier" in capability.slots and not capability.proposes
                else variants,
                None,
                unused,
            )
        if "start" not in capability.slots:
            selection, unused = read_selection(phrase, mentions)
            names_any = selection != Selection(several=selection.several)
            if is_picked or not (capability.proposes or names_any):
                return [Slots()], None, []
            return [Slots()], replace(selection, several=selection.several or not capability.proposes), unused

        is_settled = is_picked or bool(state.booking_ids and "booking" not in state.missing)
        among = [b for b in self.situation.bookings if b.pk in state.booking_ids] or self.situation.bookings
        move = (
            Move(phrase, new=mentions)
            if is_settled
            else part_move(phrase, mentions, among, was_asked_which=bool(state.focus))
        )
        selection, unused = read_selection(move.old_words, move.old)
        variants, more = read_stays(move.new_words, move.new, capability, base=Details(), today=self.today)
        if any(variant.joint != "or" for variant in variants[1:]):  # A booking cannot go to two places.
            more.append(move.new[-1].token)
        return variants, None if is_settled else selection, unused + more

    def _with_plans(self, variants: list[Slots], phrase: Phrase) -> list[Slots]:
        if len(variants) == 1 and phrase.says("both_plans"):
            return [replace(variants[0], tier=names[0]) for names in self.catalog.plans] or variants
        if len(variants) == 1 and variants[0].tier and phrase.says("against_mine"):
            return [replace(variants[0], tier=self.situation.plan.name), *variants]
        return variants

    def _refusals(self, ask: Ask, action: str, left: list[Phrase]) -> list[Command]:
        """An honest no, and the policy on the thing, where the space has one."""
        commands: list[Command] = [CannotHandle(phrase.typed, action) for phrase in left]
        if left[0] not in ask.conditions and self.library.surely_covers(left[0]):
            commands.append(Start(action="policy", words=left[0].typed))
        return commands
