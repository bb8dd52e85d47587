"""Why a mail did not leave, and whether trying again can help."""

import re
import smtplib

from reservo_site.common.text import one_line

# Replies to a recipient that are about us: the relay wants a sign-in, or the sender is refused or over its quota.
ABOUT_THE_SENDER = re.compile(
    r"^(530|554)|\b5\.(7\.\d|4\.5\b|1\.[78]\b)|(?<![<\w.-])sender |relay(ing)? (access )?(denied|not)|unable to relay",
    re.IGNORECASE,
)
# Providers judge the sender only once they have the text, each in its own words. So at that stage a refusal is final
# only if its RFC 3463 code blames the recipient's address, or the message's size or content.
ABOUT_THE_MESSAGE = re.compile(r"5\.(1\.([1-46]|10)|2\.3|3\.4|6\.\d+)\b")


def describe_failure(error: Exception) -> str:
    if isinstance(error, UnicodeEncodeError):  # Its own text quotes the character.
        return "SMTP cannot carry a character outside ASCII in the user or the password."
    code, reply = _reply_in(error)
    return one_line(f"{code} {reply}" if code else str(error) or type(error).__name__)[:500]


def is_final(error: Exception) -> bool:
    """A refusal of this one mail is. Mail that fails for the set-up's sake waits for that to be mended."""
    code, reply = _reply_in(error)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return code >= 500 and not ABOUT_THE_SENDER.search(f"{code} {reply}")
    return isinstance(error, smtplib.SMTPDataError) and code >= 500 and bool(ABOUT_THE_MESSAGE.match(reply))


def _reply_in(error: Exception) -> tuple[int, str]:
    """What the server said, or code 0 if it said nothing."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, refusal = next(iter(error.recipients.values()))
        return code, refusal.decode(errors="replace")
    if isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_error
        return error.smtp_code, reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return 0, ""
