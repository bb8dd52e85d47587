"""Believes the TLS proxy about who is asking and how, and says so when HTTPS would be redirected for ever."""

from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.common.middleware import Handler
from reservo_site.operations.models import Incident

NAMED = {"localhost": ["127.0.0.0/8", "::1"], "*": ["0.0.0.0/0", "::/0"]}


@cache
def read_proxies(setting: str) -> tuple[list[IPv4Network | IPv6Network], list[str]]:
    """The networks that the setting names, and its entries that name none."""
    networks, unread = [], []
    for entry in setting.replace(",", " ").split():
        try:
            networks += [ip_network(one, strict=False) for one in NAMED.get(entry.lower(), [entry.strip("[]")])]
        except ValueError:
            unread.append(entry)
    return networks, unread


def believe_trusted_proxy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        peer = request.META.get("REMOTE_ADDR", "")
        scheme, client = (_last(request.META.get(f"HTTP_X_FORWARDED_{name}", "")) for name in ("PROTO", "FOR"))
        is_trusted = _is_trusted(peer)
        if is_trusted and scheme in ("http", "https"):
            request.META["wsgi.url_scheme"] = scheme
        if is_trusted and (address := _address_in(client)):
            request.META["REMOTE_ADDR"] = str(address)
        if settings.SECURE_SSL_REDIRECT and not request.is_secure():
            if scheme == "https":
                Incident.note(Incident.UNTRUSTED_PROXY, peer)
                return _misconfigured(request)
            if is_trusted and not scheme:  # This one may really be plain HTTP, so it is still redirected.
                Incident.note(Incident.SILENT_PROXY, peer)
        return get_response(request)

    return middleware


def _last(header: str) -> str:
    """The proxy wrote the last value. A visitor can write the others."""
    return header.rpartition(",")[2].strip().lower()


def _address_in(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        # Some proxies add the port.
        address = ip_address(urlsplit(f"//{text}").hostname or "" if "[" in text or text.count(":") == 1 else text)
        return getattr(address, "ipv4_mapped", None) or address
    return None


def _is_trusted(peer: str) -> bool:
    if not (address := _address_in(peer)):  # A Unix socket has none.
        return settings.RESERVO_TRUSTED_PROXY == "*"
    return any(address in network for network in read_proxies(settings.RESERVO_TRUSTED_PROXY)[0])


def _misconfigured(request: HttpRequest) -> HttpResponse:
    """Plain text, since a page's styles would come through the same proxy."""
    with translation.override(translation.get_language_from_request(request)):
        message = _("This site does not trust its proxy yet. If you run it, “reservo doctor” says what to change.")
    return HttpResponse(message, status=503, content_type="text/plain; charset=utf-8")
