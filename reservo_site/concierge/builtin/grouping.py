"""Groups a message's clauses into the things that it asks for, and sets the chatter aside."""

from dataclasses import dataclass, field, replace

from reservo_site.concierge.builtin.pairing import is_whole, one_request
from reservo_site.concierge.builtin.phrase import LINKING_CUES, PART_TAGS, TIME_TAGS, Phrase, joined, runs_on
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, Clause
from reservo_site.concierge.capability import registry

SMALL_TALK = ("greeting", "thanks", "help")
OUTSIDE = ("offtopic", "unsupported", "addition")
FEE_TOPICS = ("cancellation", "no_show")
PARTS = ("details", "if_free", "if_taken")  # Of a request, and nothing by themselves.


def proposes(label: str) -> bool:
    return label in registry() and registry()[label].proposes


def takes_values(label: str) -> bool:
    return label == "details" or (label in registry() and bool(registry()[label].slots - {"query"}))


@dataclass(eq=False)
class Ask:
    head: Clause  # The clause that says what is asked.
    clauses: list[Clause]
    conditions: list[Phrase] = field(default_factory=list)  # What it hangs on, or must include, and no tool can take.

    @property
    def label(self) -> str:
        return "details" if self.head.label in PARTS else self.head.label

    @property
    def phrase(self) -> Phrase:
        """With each fallback marked where it starts, even if "if it's taken" comes after it."""
        phrases = [clause.phrase for clause in self.clauses]
        for index, clause in enumerate(self.clauses):
            comes_after = index > 1 and not any(phrase.entities for phrase in phrases[index + 1 :])
            if clause.label == "if_taken":
                phrases[index - comes_after] = phrases[index - comes_after].opening_with("otherwise")
            elif clause.label == "retract":
                phrases[index] = clause.phrase.opening_with("correction")
            elif clause.label == "if_free":  # The "isn't" of "so long as it isn't taken" rules nothing out.
                phrases[index] = clause.phrase.where(lambda token: "except" not in token.cues)
            if index and clause.label == "if_taken":  # "If 2 is gone" only repeats what was asked for.
                phrases[index] = _less_what_is_repeated(phrases[index], joined(phrases[:index]))
            elif index and clause.label == "if_free" and _has_a_time(joined(phrases[:index])):
                phrases[index] = phrases[index].where(lambda token: not token.is_a_value)
        return joined(phrases)

    @property
    def words(self) -> str:
        return joined(clause.phrase for clause in self.clauses).typed


@dataclass
class Reading:
    asks: list[Ask] = field(default_factory=list)
    chatter: list[Phrase] = field(default_factory=list)  # May hold a day or a head count that an ask lacks.
    kept: list[Phrase] = field(default_factory=list)  # "Leave the Focus one."
    small_talk: str = ""


def group_clauses(clauses: list[Clause]) -> Reading:
    reading, conditions = Reading(), []
    for index, clause in enumerate(clauses):
        label, following = clause.label, clauses[index + 1] if clauses[index + 1 :] else None
        last = next((ask for ask in reversed(reading.asks) if takes_values(ask.label)), None)
        if label in SMALL_TALK:
            reading.small_talk = max(reading.small_talk, label, key=["", "kept", *SMALL_TALK].index)
        elif label == "keep":
            reading.kept.append(clause.phrase)
            reading.small_talk = reading.small_talk or "kept"
        elif label == "retract" and not (last and following and following.label in ("details", last.label)):
            if last:
                reading.asks.remove(last)
                reading.chatter.append(last.phrase)
            reading.small_talk = "kept"
        elif last and _opens_a_correction(clauses[index:]):
            last.clauses.append(replace(clause.taken_as("retract"), phrase=clause.phrase.where(lambda t: not t.kind)))
        elif label in ("chatter", "tag") or (not last and _says_nothing(clause, reading, is_last=not following)):
            reading.chatter.append(clause.phrase)
        elif label in ("condition", "addition"):
            conditions.append(clause)
        elif last and (head := _head_of_both(last, clause, is_next=last is reading.asks[-1])):
            last.head = head
            last.clauses.append(clause)
        elif reading.asks and _is_the_same_question(reading.asks[-1], clause):
            reading.asks[-1].clauses.append(clause)
        else:
            is_a_request = label == "details" and last is not None  # A second one, with no verb of its own.
            reading.asks.append(Ask(clause.taken_as(last.label) if last and is_a_request else clause, [clause]))
    for clause in conditions:
        _hang(clause, reading)
    return reading


def _opens_a_correction(clauses: list[Clause]) -> bool:
    """Talk that leads up to new details: "Wait, I misread my diary: 11 to 1"."""
    following = next((clause for clause in clauses if clause.label not in ("chatter", "tag")), clauses[0])
    return following is not clauses[0] and following.label == "details" and clauses[0].phrase.opens_with("correction")


def _says_nothing(clause: Clause, reading: Reading, *, is_last: bool) -> bool:
    """As "Actually," and "Morning!" do."""
    if reading.asks and not any(token.is_a_value or "ordinal" in token for token in clause.phrase):
        return clause.label == "details"
    if is_last:
        return False
    if clause.phrase.at(0).any(*PART_TAGS) and not clause.phrase.entities:
        return clause.label == "details" and len(clause.phrase) == 2
    return clause.label == "details" and all(
        token.is_a_mark or (token.cues & LINKING_CUES and not (token.is_a_value or "ordinal" in token))
        for token in clause.phrase
    )


def _is_the_same_question(ask: Ask, clause: Clause) -> bool:
    """On a rule: "Is there a fee for cancelling, and how much?"."""
    asks_how_much = clause.label == "quote" and ask.head.topic in FEE_TOPICS and len(clause.phrase.own_words) < 6
    has_no_topic = clause.confidence < PROPOSE and not clause.phrase.opens_with("also")
    is_on_its_topic = clause.label == "policy" and (clause.topic == ask.head.topic or has_no_topic)
    goes_on = clause.label in (*PARTS, "policy") and runs_on(ask.clauses[-1].phrase, clause.phrase)
    goes_on = goes_on and (clause.label in PARTS or {clause.topic, ask.head.topic} <= {*FEE_TOPICS})
    return ask.label == "policy" and (is_on_its_topic or goes_on or (asks_how_much and not clause.phrase.entities))


def _less_what_is_repeated(phrase: Phrase, before: Phrase) -> Phrase:
    said = [token[token.kind] for token in before.entities]
    opens = next((token.start for token in phrase if "if" in token.cues), len(phrase.message))
    return phrase.where(
        lambda t: (
            t.start < opens
            or not t.is_a_value
            or (t.kind != "" and t[t.kind] not in said and (t.kind != "start" or "at" in t))
        )
    )


def _has_a_time(phrase: Phrase) -> bool:
    return bool(phrase.tagged(*TIME_TAGS))


def _head_of_both(ask: Ask, clause: Clause, *, is_next: bool) -> Clause | None:
    """If the clause says more about the same request, the one of the two that says what is asked."""
    first, second, label = ask.phrase, clause.phrase, clause.label
    is_tied = second.opens_with("correction") or ask.clauses[-1].label in ("if_taken", "retract")
    if label in (*PARTS, "retract"):
        is_a_new_sentence = "stop" in first.tokens[-1] and second.says("also") and not is_tied
        return None if is_a_new_sentence and ask.label == "book" and is_whole(first) and is_whole(second) else ask.head
    if _muses_on_a_change(ask, clause):
        return replace(clause.taken_as("policy"), topic="cancellation")
    if not takes_values(label):
        return None
    if ask.label == "details":  # "Focus tomorrow 3-4, call it Retro" books.
        return ask.head if label == "edit" and is_whole(first) and not first.says("mine") else clause
    if (
        (ask.clauses[-1].label == "if_taken" or second.opens_with("otherwise"))
        and second.entities
        and proposes(label if not proposes(ask.label) else ask.label)
    ):
        return ask.head if proposes(ask.label) else clause
    meant = one_request(ask.label, label, first, second, is_tied=is_tied) if is_next else None
    return None if meant is None else ask.head if meant == ask.label else clause


def _muses_on_a_change(ask: Ask, clause: Clause) -> bool:
    """As in "Cancelling today's Studio, what would that cost?"."""
    is_a_thought = ask.phrase.opens_with("if") or (ask.phrase.says("cancelling") and not ask.phrase.says("wanting"))
    is_a_question = clause.label in ("quote", "policy", "statement", "why") and not clause.phrase.entities
    is_a_question = is_a_question and clause.phrase.is_asked
    return ask.label == "cancel" and is_a_thought and is_a_question and "stop" not in ask.phrase.tokens[-1]


def _hang(clause: Clause, reading: Reading) -> None:
    """On the changes in its own sentence, or else on the nearest. With none, it is a remark or a wish of its own."""
    phrase = clause.phrase
    changes = [ask for ask in reading.asks if proposes(ask.label) or ask.label == "details"]

    def sentences_apart(ask: Ask) -> int:
        start, end = sorted([ask.clauses[0].phrase.at(0).start, phrase.at(0).start])
        return sum(phrase.message[start:end].count(f"{mark} ") for mark in ".?!")

    nearest = min(map(sentences_apart, changes), default=0)
    hung = [ask for ask in changes if sentences_apart(ask) == nearest]
    for ask in hung:
        ask.conditions.append(phrase)
    if not hung and (clause.label == "addition" or not reading.asks) and clause.confidence > ANSWER:
        reading.asks.append(Ask(clause.taken_as("unsupported"), [clause]))
