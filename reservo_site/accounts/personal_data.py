from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry

from reservo_site.accounts.models import ApiToken, SignInLink
from reservo_site.common.registries import Held

HELD = [
    *(Held(credential, whose="user", is_deleted=True) for credential in (ApiToken, SignInLink)),
    *(
        Held(log, whose="username__iexact", is_deleted=True, by=name)
        for log in (AccessAttempt, AccessFailureLog, AccessLog)
        for name in ("username", "email")
    ),
    Held(LogEntry, whose="", free_text="object_repr"),
]
