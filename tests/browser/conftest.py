import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect, sync_playwright

from reservo_site.accounts.credentials import make_sign_in_path

PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]  # The first opens a page for far less.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE = {"viewport": {"width": 390, "height": 844}}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    """Not for the whole session, since Playwright keeps an event loop on this thread, where other tests need none."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        pytest.skip("Chromium is not on the PATH, and CHROMIUM does not name it.")
    with pytest.MonkeyPatch.context() as monkeypatch, sync_playwright() as playwright:
        monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def browser(chromium):
    """Each test's pages have cookies and storage of their own, and close before its database is emptied."""
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def visit(live_server, space, browser):
    """Opens a browser of its own for a user, by their sign-in link. Script errors and policy breaches fail the test."""
    problems = []

    def visit(user, **options):
        page = browser.new_context(base_url=live_server.url, **options).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.goto(make_sign_in_path(user=user, now=timezone.now()))
        return page

    yield visit
    assert problems == []


def say(page, text):
    count = page.locator("article.turn").count()
    page.get_by_role("textbox").last.fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("article.turn")).to_have_count(count + 1)
    return page.locator("article.turn").nth(count)


def settle(page):
    """htmx wires up what it swapped in a moment after that shows, and a test can act sooner than any person."""
    expect(page.locator(".htmx-request, .htmx-swapping, .htmx-settling")).to_have_count(0)


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    found = [
        (page.url, v["id"], v["nodes"][0]["html"][:160]) for v in violations if v["impact"] in ("serious", "critical")
    ]
    overflows = page.evaluate("document.documentElement.scrollWidth > innerWidth + 1")
    return found + ([(page.url, "scrolls sideways")] if overflows else [])


def findings(page, *, only=None):
    """Of any impact, by all of axe's rules or `only` one."""
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    violations = Axe().run(page, options=options).response["violations"]
    overflows = page.evaluate("[...document.querySelectorAll('html, main')].some(e => e.scrollWidth > innerWidth + 1)")
    return [(v["id"], v["nodes"][0]["html"][:160]) for v in violations] + ["scrolls sideways"] * overflows
