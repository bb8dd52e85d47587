"""What is going wrong and why, from every app's checks. `doctor` and staff's pages both show it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from django.db import Error
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.common.registries import Check, Finding, Trouble, app_modules
from reservo_site.operations.disk import MEGABYTE, database_disk


def checks() -> dict[str, Check]:
    """The server's own come first."""
    modules = sorted(app_modules("doctor"), key=lambda module: module.__package__ != __package__)
    return {check.topic: check for app in modules for check in app.CHECKS}


def setting_troubles() -> list[Trouble]:
    return [trouble for check in checks().values() for trouble in check.in_settings()]


def recorded_troubles(*, now: datetime) -> list[Trouble]:
    return [trouble for check in checks().values() for trouble in check.recorded(now)]


def disk_troubles() -> Iterator[Trouble]:
    """Measured each time, since a full disk can record nothing."""
    if not (disk := database_disk()) or not disk.is_nearly_full:
        return
    remedy = _("Make room on the disk of %(folder)s, which has %(free)d MB free.") % {
        "folder": disk.folder,
        "free": disk.free_bytes // MEGABYTE,
    }
    if disk.is_full:
        yield Trouble("disk", _("The disk is full, so bookings and messages cannot be saved."), remedy)
    else:
        yield Trouble("disk", _("The disk is nearly full."), remedy, is_broken=False)


def examine() -> Iterator[tuple[str, Finding]]:
    troubles = [*setting_troubles(), *disk_troubles()]
    with suppress(Error):  # The database's own examination reports this.
        troubles += recorded_troubles(now=timezone.now())
    for topic, check in checks().items():
        known = [_as_finding(trouble) for trouble in troubles if trouble.topic == topic]
        try:
            finding = check.test()
        except Exception as error:
            finding = Finding("BROKEN", f"{type(error).__name__}: {error}")
        if finding.verdict != "ok" or not known:
            yield topic, finding
        yield from ((topic, one) for one in known)
    yield from ((one.topic, _as_finding(one)) for one in troubles if one.topic not in checks())


def _as_finding(trouble: Trouble) -> Finding:
    text = f"{trouble.text} Cause: {trouble.cause}" if trouble.cause else trouble.text
    return Finding("BROKEN" if trouble.is_broken else "note", text, trouble.remedy)
