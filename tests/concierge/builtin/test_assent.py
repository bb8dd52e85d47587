"""What counts as a plain yes or no. The same words mean different things after different proposals."""

import pytest

from reservo_site.concierge.builtin.language import detect_language
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.reader import read_meaning
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State
from tests.concierge.builtin.test_grammar import TODAY, read

BOOK, MOVE, CANCEL = (Details(action=action, room="Focus") for action in ("book", "move", "cancel"))
PROPOSED = {"book": [BOOK], "move": [MOVE], "cancel": [CANCEL], "two": [BOOK, BOOK], "mixed": [CANCEL, BOOK]}


def assent(text, proposed):
    said = Said(text, detect_language(text) or "en", TODAY)
    return read_meaning(read(text), State("proposed", PROPOSED[proposed]), said).assent


def cases(**texts):
    return pytest.mark.parametrize(
        ("proposed", "text"), [(name, text.strip()) for name, some in texts.items() for text in some.split("|")]
    )


@cases(
    book="""I would, thanks | yes that's what I want | make the reservation | got it, go ahead | I'll take it | uh-huh
        | claro que sí | si me sirve | haz la reserva porfa | confirmá | confrimo | perfecot | así está bien
        | yes, don't worry | sí, no te preocupes | that's better, go ahead""",
    move="yes, move my booking | confirm the change | sí, haz el cambio | dale, cámbiala",
    cancel="""yes cancel the booking | yes I want to cancel it | ok I'll pay the fee | sí, cancela la reserva
        | sí, asumo el cargo""",
    two="yes, both | sí, las dos | book them all | confirmo las 2",
    mixed="yes | ok do both",
)
def test_a_plain_yes(proposed, text):
    assert assent(text, proposed) is Assent.YES


@cases(
    book="""ok how much | yes, what is the fee | what time is the booking | ok, I have a question | ok and the price
        | a que hora es la reserva | vale y la sala | ok que sala es | ok is the room good | good question""",
    cancel="what is the cancellation fee | how much to cancel | cual es la multa por cancelar",
)
def test_a_question_with_no_question_mark_is_no_yes(proposed, text):
    assert assent(text, proposed) in (Assent.YES_AND, Assent.NEITHER)


@cases(
    book="""I will think about it | ok I'll think about it | I may book it | I need to confirm | ok that's a lot
        | lo confirmaré | confirmaría | ya la reservé | si me lo confirma mi amigo | noted | we're sorted, thanks
        | I would like a better time | sí, todas las semanas | book both rooms""",
    move="change the date | move it up a day | cambia de sala",
    cancel="""I will be there | I do need it | ok I need the room | sí la necesito | mejor vamos | la cancelaré
        | cancel them all | está bien así""",
    two="sí, a las dos | vale, las tres | yes, just that one",
    mixed="confirm the cancellation | yes, cancel it",
)
def test_a_put_off_a_remark_or_another_wish_is_no_yes(proposed, text):
    assert assent(text, proposed) is not Assent.YES


@cases(book="yes, and cancel the other one | yes, can you send a receipt")
def test_a_yes_with_more_is_not_taken_for_a_no(proposed, text):
    assert assent(text, proposed) is Assent.YES_AND
