"""No sentence escapes translation by hiding from the extractor, going unmarked, or being worded too early."""

import ast
import re
from html.parser import HTMLParser

import pytest
from babel.messages.pofile import read_po
from django.template.base import Lexer, TokenType
from django.utils.translation.template import templatize

from reservo_site.bookings import refusals
from reservo_site.bookings.models import Room
from reservo_site.mail.models import Mail
from tests.support.environment import ROOT
from tests.support.space import Chat, book

SOURCES = [
    path for top in ("agents", "reservo_site") for path in ROOT.glob(f"{top}/**/*.py") if "migrations" not in path.parts
]
TEMPLATES = [path for path in ROOT.glob("templates/**/*.*") if path.suffix != ".css"]
# The names that makemessages looks for, with the place of the English among their arguments.
KEYWORDS = dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop", "ngettext", "ngettext_lazy"], 0)
KEYWORDS |= dict.fromkeys(["pgettext", "pgettext_lazy", "npgettext", "npgettext_lazy"], 1)
# What shows a text to a member or to staff: a call with this name, or an argument with this keyword.
SHOWING = {name for name, kind in vars(refusals).items() if isinstance(kind, type) and issubclass(kind, Exception)}
SHOWING |= {"ValidationError", "add_error", "message_user", "Part", "bullets", "numbered", "RefusalFact"}
SHOWING_KEYWORDS = {"verbose_name", "label", "opening", "subject", "reason"}
MARKED_ELSEWHERE = {"gettext(right.name)"}  # A permission's name, which its model marks.
WORDS = re.compile(r"[A-Za-z]{2,} [A-Za-z]{2,}")


@pytest.fixture(scope="module")
def spanish():
    with (ROOT / "reservo_site/locale/es/LC_MESSAGES/django.po").open("rb") as file:
        pairs = [(message.id, message.string) for message in read_po(file) if message.id]
    return {(one[0] if isinstance(one, tuple) else one): other for one, other in pairs}


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


class Escapes(ast.NodeVisitor):
    """Each way in which a text of this Python source would stay in one language, with its line."""

    def __init__(self, source, catalog):
        self.catalog, self.found, self.lazy, self.at_import = catalog, [], set(), True
        self.visit(ast.parse(source))

    def note(self, node, how):
        self.found.append((node.lineno, how))

    def visit_ImportFrom(self, node):
        for alias in (alias for alias in node.names if alias.name in KEYWORDS):
            if alias.name.endswith(("_lazy", "_noop")):
                self.lazy.add(alias.asname or alias.name)
            if (alias.asname or alias.name) not in KEYWORDS:
                self.note(node, "under a name that the extractor does not know")

    def visit_FunctionDef(self, node):
        for early in [node.args, *getattr(node, "decorator_list", [])]:
            self.visit(early)
        outer, self.at_import = self.at_import, False
        for later in node.body if isinstance(node.body, list) else [node.body]:
            self.visit(later)
        self.at_import = outer

    visit_Lambda = visit_AsyncFunctionDef = visit_FunctionDef

    def visit_FormattedValue(self, node):
        if any(map(is_translated, ast.walk(node))):
            self.note(node, "inside an f-string")

    def visit_BinOp(self, node):
        if self.at_import and (is_translated(node.left) or is_translated(node.right)):
            self.note(node, "worded at import")
        self.generic_visit(node)

    def visit_Call(self, node):
        if is_translated(node) and ast.unparse(node) not in MARKED_ELSEWHERE:
            text = node.args[KEYWORDS[name_of(node)]]
            if not isinstance(text, ast.Constant):
                self.note(node, "not a literal")
            elif text.value not in self.catalog:
                self.note(node, "not in the catalog")
            elif self.at_import and name_of(node) not in self.lazy:
                self.note(node, "worded at import")
        elif self.at_import and is_forcing(node):
            self.note(node, "worded at import")
        is_showing = name_of(node) in SHOWING or ast.unparse(node.func).startswith("messages.")
        shown = [one.value for one in node.keywords if is_showing or one.arg in SHOWING_KEYWORDS]
        if any(map(has_bare_words, [*shown, *(node.args if is_showing else [])])):
            self.note(node, "not marked")
        self.generic_visit(node)


def is_translated(node):
    return isinstance(node, ast.Call) and name_of(node) in KEYWORDS


def is_forcing(call):
    operands = [*call.args, getattr(call.func, "value", None)]
    return name_of(call) in ("str", "format", "format_html") and any(map(is_translated, operands))


def has_bare_words(node):
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and bool(WORDS.search(node.value))
    return not is_translated(node) and any(map(has_bare_words, ast.iter_child_nodes(node)))


class Readable(HTMLParser):
    """What a person would read or hear of a page."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.is_code = [], False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.is_code = tag in ("script", "style", "code")
        self.texts += [text for name, text in attrs if text and name in ("title", "alt", "placeholder", "aria-label")]

    def handle_endtag(self, tag):
        self.is_code = False

    def handle_data(self, data):
        self.texts += [] if self.is_code else [data]


def unmarked_in(template):
    marked = r"{% (blocktranslate|comment)\b.*?{% end\1 %}"
    tokens = Lexer(re.sub(marked, "", template, flags=re.DOTALL)).tokenize()
    page = Readable("".join(token.contents if token.token_type == TokenType.TEXT else "0" for token in tokens))
    return [text.strip() for text in page.texts if re.search(r"\b(?!Reservo)[A-Za-z]{3,}\b(?!=)", text)]


def marked_in(template):
    calls = re.findall(
        r"""\b(n?p?gettext|_)\(((?:u?(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"),? ?)+)""", templatize(template)
    )
    return [ast.literal_eval(f"[{arguments}]")[KEYWORDS[name]] for name, arguments in calls]


@pytest.mark.parametrize(
    ("source", "how"),
    [
        ("""def f(): return f"{x} {_('Known')}" """, "inside an f-string"),
        ("def f(): return _(f'Known {x}')", "not a literal"),
        ("def f(): return _('Known' % x)", "not a literal"),
        ("def f(): return pgettext('Known', 'New')", "not in the catalog"),
        ("from django.utils.translation import gettext as say", "under a name that the extractor does not know"),
        ("class A: name = _('Known')", "worded at import"),
        ("def f(name=_('Known')): pass", "worded at import"),
        ("from django.utils.translation import gettext_lazy as _\nA = _('Known') % x", "worded at import"),
        ("from django.utils.translation import gettext_lazy as _\nA = str(_('Known'))", "worded at import"),
        ("def f(): raise RoomTaken(_('Known') + f' Try {x} once more.')", "not marked"),
        ("def f(): messages.error(request, 'That failed.')", "not marked"),
    ],
)
def test_the_check_finds_each_way_of_escaping(source, how):
    assert [found for _line, found in Escapes(source, {"Known"}).found] == [how]


def test_the_check_reads_templates():
    template = """<p title="Hint">Bare {{ x }}{% blocktranslate %}It's {{ x }}{% endblocktranslate %}{% f _("Arg") %}"""
    assert (unmarked_in(template), marked_in(template)) == (["Hint", "Bare 00"], ["It's %(x)s", "Arg"])


def test_no_text_in_the_code_escapes(spanish):
    found = {path.relative_to(ROOT): Escapes(path.read_text(), spanish).found for path in SOURCES}
    assert [f"{path}:{line}: {how}" for path, escapes in found.items() for line, how in escapes] == []


def test_no_text_in_a_template_escapes(spanish):
    sources = {str(path.relative_to(ROOT)): path.read_text() for path in TEMPLATES}
    marked = [(name, text) for name, source in sources.items() for text in marked_in(source)]
    assert len(marked) > 300
    assert [(name, text) for name, text in marked if text not in spanish] == []
    assert [(name, text) for name, source in sources.items() for text in unmarked_in(source)] == []


def test_a_spanish_conversation_its_page_and_its_mail_hold_no_english(spanish, pro, basic):
    """English is active around it, as it is in a job, so a text that is worded outside its turn shows."""
    pro.language = "es"
    pro.save()
    Room.objects.filter(name="Studio").update(needs_approval=True)
    book(basic, "Focus", "03-03 10:00", "11:00")
    Mail.objects.all().delete()
    chat = Chat(pro)
    said = ["hola, ¿qué puedes hacer?", "reserva Focus mañana de 10 a 11", "avísame si se libera", "sí"]
    said += ["reserva Studio el viernes de 10 a 11", "sí", "muestra mis reservas", "mueve mi reserva a las 12", "sí"]
    said += ["¿cuánto cuesta Focus 3 horas? ¿Y si no voy?", "¿cuánto debo este mes?", "cancela mi reserva", "sí"]
    answers = [chat.say(message)["answer"] for message in said]
    page = Readable(chat.client.get(f"/chat/{chat.id}/", headers={"accept-language": "es"}).text)
    mail = [text for row in Mail.objects.values_list("subject", "body") for text in row]
    everything = "\n".join([*answers, *page.texts, *mail])
    phrases = {piece.strip() for text in spanish for piece in re.split(r"%\(\w+\)\w", text) if len(piece.split()) > 2}
    assert mail
    assert answers[1].endswith("También puedo ponerte en la lista de espera.")
    assert [phrase for phrase in phrases if phrase in everything] == []
