"""Stage three: split a message into clauses, trying labels on the pieces to find the joins."""

from dataclasses import replace

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.labelling import REQUESTS, SMALL_TALK, Clause, Labeller, Labelling
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.stories import request_within
from reservo_site.concierge.builtin.tokens import NOTHING, Token

# These bound the work, so that the longest message allowed is still answered within a second.
MOST_CLAUSES = 60
MOST_CUTS_TRIED = 30
LONGEST_CONDITION = 30
MOST_STORIES = 3


def split_clauses(message: Phrase, labelling: Labelling) -> list[Clause]:
    pieces = [piece for sentence in _sentences(message) for piece in _at_pauses(sentence)]
    if len(pieces) > MOST_CLAUSES:
        pieces[MOST_CLAUSES - 1 :] = [sum(pieces[MOST_CLAUSES:], pieces[MOST_CLAUSES - 1])]
    cuts_left = [MOST_CUTS_TRIED]
    phrases = [part for piece in pieces for part in _at_openers(piece, labelling.quickly, cuts_left)]
    longest = sorted(phrases, key=len)[-MOST_STORIES:]
    clauses = [
        clause
        for phrase in phrases
        for clause in (
            _parted_from_its_story(phrase, labelling) if phrase in longest else [labelling.carefully(phrase)]
        )
    ]
    return _join_dependants(clauses, labelling.carefully)


def _parted_from_its_story(phrase: Phrase, labelling: Labelling) -> list[Clause]:
    def story(part: Phrase) -> list[Clause]:
        """It is chatter, whatever it sounds like, unless it plainly asks for something itself."""
        if not _has_content(part):
            return []
        clause = labelling.carefully(part)
        is_an_order = any(part.past_the_padding().opens_with(f"do_{verb}") for verb in ("book", "move", "cancel"))
        stands = part.is_asked or is_an_order or clause.label in ("details", "keep", "rooms", "quote", "bookings")
        return [clause if stands else replace(clause, label="chatter", runner_up=clause.label)]

    request = request_within(phrase, labelling.clarity)
    return [*story(phrase[: request.start]), labelling.carefully(phrase[request]), *story(phrase[request.stop :])]


def _has_content(phrase: Phrase) -> bool:
    return any(not token.any("stop", "pause", "dash", "slash", "symbol") for token in phrase)


def _cut(phrase: Phrase, places: list[int]) -> list[Phrase]:
    """Pieces with nothing in them stay with the piece after, or at the end with the one before."""
    pieces, start = [], 0
    for end in [*places, len(phrase)]:
        if _has_content(phrase[start:end]):
            pieces.append(phrase[start:end])
            start = end
    return [*pieces[:-1], pieces[-1] + phrase[start:]] if pieces else []


def _sentences(message: Phrase) -> list[Phrase]:
    places = []
    for index, token in enumerate(message):
        if "opens_question" in token and token.text != "?" and index and "pause" in message.tokens[index - 1]:
            continue  # "Si no llego, ¿qué pasa?" may be one question; the comma decides.
        if "stop" in token or ("symbol" in token and not token.text.isascii()):
            places.append(index + 1)
    return _cut(message, places)


def _at_pauses(sentence: Phrase) -> list[Phrase]:
    """Cut at commas and at "and", "but" and their kin, but not inside a list or a condition."""
    places: list[int] = []
    for index, token in enumerate(sentence):
        is_pause = token.any("pause", "dash")
        ahead = sentence[index : index + 4]
        if not is_pause and not ("word" in token and ahead.opens_with("connector")):
            continue
        since, rest = (
            sentence[max(places[-1] if places else 0, index - LONGEST_CONDITION) : index],
            sentence[index + 1 : index + 8],
        )
        if not since.words_beyond("connector") and not since.entities and not since.tagged("number"):
            continue
        if "dash" in token and sentence.tokens[index - 1].end == token.start:
            continue
        if not _is_in_a_list(sentence, index) and not _is_in_a_condition(since, rest, is_pause):
            places.append(index)
    return _cut(sentence, places)


def _is_in_a_list(sentence: Phrase, index: int) -> bool:
    following = (
        token for token in sentence.tokens[index + 1 : index + 4] if not token.any("the", "the_hour", "article")
    )
    before, after = sentence.tokens[index - 1], next(following, NOTHING)
    return entity_kind(before) in ("room", "plan", "equipment") and entity_kind(before) == entity_kind(after)


def _is_in_a_condition(since: Phrase, rest: Phrase, is_pause: bool) -> bool:
    if not since.says("if") or len(since) < 3 or rest.opens_with("otherwise"):
        return False
    if not is_pause:  # "if I book and then forget" goes on; "if I don't show and is there wifi" does not.
        return not rest.opens_with("opener") and not rest.opens_with("if")
    first = next(index for index in range(len(since)) if since[index:].opens_with("if"))
    leads = not since[:first].words_beyond("filler", "connector", "glue") and not since.tagged("pause")[1:]
    return leads and not since[first:].says("price") and not rest.opens_with("connector")


def _at_openers(phrase: Phrase, label: Labeller, cuts_left: list[int]) -> list[Phrase]:
    """Where there is no punctuation, cut before a word that opens a request if both sides stand alone."""
    for index in range(2, len(phrase) - 1):
        if cuts_left[0] and "word" in phrase.tokens[index] and phrase[index : index + 3].opens_with("opener"):
            cuts_left[0] -= 1
            if _stand_apart(label(phrase[:index]), label(phrase[index:])):
                return [phrase[:index], *_at_openers(phrase[index:], label, cuts_left)]
    return [phrase]


def _stand_apart(left: Clause, right: Clause) -> bool:
    if left.phrase.says("if") or _dangles(left.phrase.tokens[-1]) or left.phrase.closes_with("determiner"):
        return False
    if left.label == "chatter":
        return left.confidence > 0.7 and len(left.phrase) > 3 and right.label in REQUESTS and right.confidence > 0.7
    # Several requests on the right pull its label in several ways, so little confidence is asked of it.
    if left.label not in REQUESTS or left.confidence < 0.6 or right.label not in REQUESTS or right.confidence < 0.3:
        return False
    if left.label in ("quote", "book", "availability", "rooms") and not left.phrase.entities:
        return left.label == "rooms" and len(left.phrase) > 2 and right.confidence > 0.8 and right.label != "rooms"
    if left.label == right.label == "policy":
        return left.topic != right.topic and {left.topic, right.topic}.isdisjoint({"cancellation", "no_show"})
    return left.label != right.label and (
        left.label != "policy" or bool(right.phrase.entities) or right.confidence > 0.85
    )


def _dangles(token: Token) -> bool:
    return token.any("the", "the_hour", "article", "of", "to", "for", "in", "on", "until", "or") and not entity_kind(
        token
    )


def _join_dependants(clauses: list[Clause], label: Labeller) -> list[Clause]:
    """A clause such as "is that all right?" means nothing alone, so it is read with the one before."""
    joined: list[Clause] = []
    for clause in clauses:
        previous = joined[-1] if joined else None
        if clause.label == "keep" and clause.phrase.is_asked and not clause.phrase.says("negation"):
            clause = replace(clause, label="tag")  # "¿La dejan?" is no request to leave anything.
        unsure = clause.confidence < 0.5 and clause.label not in ("details", "chatter", "keep", *SMALL_TALK)
        if previous is None or previous.label in SMALL_TALK or not (clause.label == "tag" or unsure):
            joined.append(clause)
        elif clause.label == "tag" and previous.label in REQUESTS:
            joined[-1] = replace(previous, phrase=previous.phrase + clause.phrase)
        elif previous.label in ("chatter", "policy", "details", "tag") or previous.confidence < 0.5:
            both = label(previous.phrase + clause.phrase)
            keeps_its_sense = previous.label != "policy" or (both.label, both.topic) == ("policy", previous.topic)
            is_clearer = both.confidence > clause.confidence or clause.label == "tag"
            joined[-1:] = [both] if both.label in REQUESTS and keeps_its_sense and is_clearer else [previous, clause]
        else:
            joined.append(clause)
    return joined
