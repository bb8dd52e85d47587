import pytest
from django.contrib import admin

from reservo_site.accounts.models import User
from reservo_site.chat.models import Turn

pytestmark = pytest.mark.both_databases


@pytest.mark.parametrize(
    ("typed", "stored", "found"),
    [
        ("cancelacion", "La cancelación", 1),
        ("ángela", "ÁNGELA", 1),
        ("Ángela", "angela", 1),
        ("nunez", "Nu\u0301n\u0303ez", 1),
        ("ирина", "Ирина", 1),
        ("[a-z]^\\(50%)", "[a-z]^\\(50%)", 1),
        ("angel.", "ángela", 0),
        pytest.param("a" * 4000, "ángela", 0, id="long"),
    ],
)
def test_staff_search_minds_neither_case_nor_accents(office, pro, chat, typed, stored, found):
    User.objects.filter(username="basic").update(name=stored)
    Turn.objects.create(conversation_id=chat.id, member=pro, text=stored, language="es")
    for page in ("accounts/user", "chat/turn"):
        assert office.get(f"/admin/{page}/", {"q": typed}).context["cl"].result_count == found


def test_every_list_searches_that_way():
    pages = admin.site._registry.values()
    assert {field.rpartition("__")[2] for page in pages for field in page.search_fields} == {"resembles", "=number"}
