"""The addresses of the rooms' door pages, and their QR codes to print."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.attendance.doors import code_of
from reservo_site.bookings.models import Door, Space
from reservo_site.bookings.models.door import new_door_key
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common.admin_tools import admin_page
from reservo_site.common.text import one_line


def doors(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if Door.objects.filter(key=one_line(request.POST.get("reset", ""))).update(key=new_door_key()):
            messages.success(request, _("The old address no longer works. Open the new one on the tablet."))
        return redirect(request.path)
    doors = [Door.objects.get_or_create(room=room)[0] for room in bookable_rooms()]
    context = {"doors": doors, "site": settings.RESERVO_URL}
    return admin_page(request, "frontdesk/doors.html", title=_("Door pages"), **context)


def codes(request: HttpRequest) -> HttpResponse:
    codes = [(room, code_of(room)) for room in bookable_rooms()]
    context = {"codes": codes, "space": Space.load(), "site": settings.RESERVO_URL}
    return render(request, "frontdesk/codes.html", context)
