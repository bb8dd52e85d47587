"""Facts that stand in two places, and would drift apart unnoticed."""

import gettext
import re

import pytest
from babel.messages.pofile import read_po
from django.core.management import get_commands

from tests.support.environment import ROOT

MESSAGES = ROOT / "reservo_site/locale/es/LC_MESSAGES"


def as_tuple(value):
    return tuple(value) if isinstance(value, list | tuple) else (value,)


@pytest.fixture(scope="module")
def catalog():
    with (MESSAGES / "django.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def test_the_compiled_spanish_matches_its_source_and_keeps_every_placeholder(catalog):
    with (MESSAGES / "django.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message in catalog:
        english, spanish = as_tuple(message.id)[0], as_tuple(message.string)[0]
        assert spanish, english
        assert (
            compiled.pgettext(message.context, english) if message.context else compiled.gettext(english)
        ) == spanish
        assert set(re.findall(r"%\(\w+\)", english)) == set(re.findall(r"%\(\w+\)", spanish)), english


def test_every_setting_and_command_is_documented():
    page = (ROOT / "docs/configuration.md").read_text()
    code = (ROOT / "reservo_site/settings.py").read_text() + (ROOT / "reservo_site/environment.py").read_text()
    assert set(re.findall(r'"(RESERVO_\w+)"', code)) == set(re.findall(r"`(RESERVO_\w+)`", page))
    ours = {name for name, app in get_commands().items() if app.startswith("reservo_site")}
    assert ours <= set(re.findall(r"`(\w+)`", page))


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_docs_link_only_to_files_and_headings_that_exist():
    links = [
        (page.parent / file if file else page, anchor)
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links
    assert [(file, name) for file, name in links if not file.exists() or (name and name not in headings(file))] == []
