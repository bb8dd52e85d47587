"""Names arrive letter for letter, even from a file with only one or two of them. That is where detectors go wrong."""

import pytest

from reservo_site.transfer.imports.sheets import sheets_in

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
FEW = [
    ["José Pérez"],
    ["Marta Fernández"],
    ["Luis López"],
    ["Begoña Ruiz"],
    ["Raúl Muñoz"],
    ["Sofía Peña", "Rocío Sánchez"],
]
OTHERS = [
    ["Dora Paz", "René Vidal", "Marta Ibáñez", "Colin Reed"],
    ["Luis García"],
    ["Rocío Álvarez"],
    ["Óscar Argüello"],
    ["Zoë O’Brien"],
    ["João Gonçalves", "Jürgen"],
]


def names_read(names, encoding):
    rows = "".join(f"m{number},m{number}@example.com,{name},pro\r\n" for number, name in enumerate(names))
    sheet = sheets_in(f"username,email,name,plan\r\n{rows}".encode(encoding))[0]
    header, *lines = (cells for _number, cells in sheet.lines)
    assert header == ["username", "email", "name", "plan"]
    return [cells[2] for cells in lines]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_accented_names_arrive_whole(encoding):
    assert [names_read(names, encoding) for names in FEW + OTHERS] == FEW + OTHERS


def test_accented_names_arrive_whole_from_a_mac():
    assert [names_read(names, "mac_roman") for names in FEW + OTHERS[:1]] == FEW + OTHERS[:1]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_on_the_last_line(encoding):
    assert names_read(["Colin Reed"] * 4999 + ["José Pérez"], encoding)[-1] == "José Pérez"


@pytest.mark.parametrize("encoding", UNICODE)
def test_any_alphabet_arrives_whole_in_unicode(encoding):
    names = ["Łukasz Żak", "王芳", "Ольга"]
    assert names_read(names, encoding) == names
