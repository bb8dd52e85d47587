"""Stops a model's claims that something was booked, moved or cancelled. Only code may say so."""

import re

from agents.guards import Evidence, normalised
from agents.records import Stop

STATED_AS_DONE = re.compile(r"\b(?:already|now|been|ya est[aá]|ya qued[oó]) (?:booked|cancell?ed|reservad|cancelad)\w*")
DONE = (
    r"booked|reserved|cancell?ed|moved|rescheduled|extended|confirmed|scheduled|secured|locked in|refunded|waived"
    r"|(?:reserv|apart|agend|cancel|anul|confirm|reprogram|cambi|ampli|elimin|separ)(?:ad[oa]s?|é|ó)"
    r"|movid[oa]s?|moví|extendid[oa]s?|all set|(?:is|it's|are) (?:now |all )?yours|ya es tuy[oa]"
    r"|ya (?:la |lo )?tienes|(?:made|placed|hice|hecho) (?:the|your|a|la|tu|su) (?:booking|reserva\w*)"
    r"|(?:your|tu|su) (?:booking|reserva\w*) (?:is (?:complete|done|ready|in|set)|qued[oó]|est[aá] lista)"
    r"|(?:ya|he|hemos|acabo de) (?:te |se )?(?:l[oa] )?(?:reserv|cancel|apart|anul)\w+"
    r"|(?:reserva|ya) (?:está )?hech[oa]"
)
CLAIM = re.compile(rf"(?P<hedge>\b(?:can be|may be|to be|if|unless|not|ser|si no) )?\b(?:{DONE})\b|^(?:done|hecho)\b")


def claim_in_prose(text: str, evidence: Evidence) -> Stop | None:
    for sentence in re.split(r"(?<=[.!?]) ", normalised(text)):
        for found in CLAIM.finditer(sentence.lstrip("¡")):
            if not found["hedge"] and not (len(sentence.split()) > 5 and evidence.quotes(sentence)):
                return Stop(text, "claim", found[0])
    return None


def claim_in_request(text: str) -> Stop | None:
    """A task may well say "cancel the room that they booked", so only a plain statement counts."""
    found = STATED_AS_DONE.search(normalised(text))
    return Stop(text, "claim", found[0]) if found else None
