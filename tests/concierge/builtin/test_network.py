"""The network that ships, with the encoder's vocabulary and without it."""

import re
import shutil

import numpy as np
import pytest

from reservo_site.bookings.models import Policy
from reservo_site.concierge.builtin.network.inputs import message_input
from reservo_site.concierge.builtin.network.pieces import FILES, encoder_folder, encoder_pieces, shipped_pieces
from reservo_site.concierge.builtin.network.running import Network
from reservo_site.concierge.builtin.policies import find_policy
from reservo_site.concierge.builtin.tags import kinds
from reservo_site.concierge.builtin.vocabulary import TRAINED_DIR
from reservo_site.concierge.builtin.warmup import engine_status
from tests.concierge.builtin.test_grammar import read
from tests.support.processes import Space

TEXT = "Hola, ¿me reservas Focus mañana de 10 a 12? Y otra cosa, ¿puedo llevar al perro?"


@pytest.fixture
def folder(settings):
    settings.RESERVO_ENCODER = "auto"
    return encoder_folder() or pytest.skip("The encoder is missing: run manage.py fetch_encoder.")


def test_what_ships_knows_every_kind_and_stays_within_30_megabytes():
    assert Network(shipped_pieces()).facts["kinds"] == kinds()
    assert sum(path.stat().st_size for path in TRAINED_DIR.iterdir()) < 30_000_000


@pytest.mark.download
def test_the_shipped_vocabulary_is_a_part_of_the_encoders(folder):
    whole, part = encoder_pieces(folder), shipped_pieces()
    vectors = [pieces.vectors_of(pieces.split("reserva mañana booking")) for pieces in (whole, part)]
    np.testing.assert_allclose(*vectors, atol=0.02)


@pytest.mark.download
def test_a_download_that_was_cut_short_is_not_used(folder, tmp_path):
    for name in FILES:
        with (folder / name).open("rb") as file:
            (tmp_path / name).write_bytes(file.read(6_000_000))
    assert encoder_pieces(tmp_path) is None


def test_a_message_too_long_for_one_run_is_read_to_its_end():
    text = "so anyway my cousin said that the weather was odd. " * 38 + "Book Focus tomorrow at 4"
    tokens = read(text)
    assert len(Network(shipped_pieces()).scores(text, tokens, "")) == len(tokens) > 400


@pytest.mark.soak
def test_the_runtime_agrees_with_the_trainer(tmp_path):
    torch = pytest.importorskip("torch")
    from reservo_site.concierge.training.network import TrainedNetwork

    pieces, tokens, trainer = shipped_pieces(), read(TEXT), TrainedNetwork.shipped(kinds(), TRAINED_DIR).eval()
    given = message_input(TEXT, tokens, "", pieces)
    inputs = pieces.vectors_of(given.ids), given.features, given.spellings
    exact = trainer(*(torch.tensor(one)[None] for one in inputs))[0][0]
    wanted = [exact[np.array(given.owners) == place].mean(0).detach().numpy() for place in range(len(tokens))]
    shutil.copytree(TRAINED_DIR, tmp_path, dirs_exist_ok=True)
    trainer.ship(tmp_path)
    for place in (TRAINED_DIR, tmp_path):
        assert np.abs(Network(pieces, place).scores(TEXT, tokens, "") - wanted).mean() < 0.2


def test_a_policy_is_found_in_the_other_language_and_none_is_cited_where_none_answers(space):
    Policy.objects.create(slug="umbrellas", title_en="Umbrellas", text_en="Reception lends umbrellas on rainy days.")
    assert find_policy("¿Me prestan un paraguas?").slug == "umbrellas"
    Policy.objects.create(slug="violins", title_en="Violins", text_en="Violins may be played after six.")
    assert find_policy("¿Puedo tocar el violín?").slug == "violins"  # No invented space has this subject.
    Policy.objects.exclude(slug="cancellation-policy").delete()
    assert [find_policy(text) for text in ("what are your opening hours", "¿hay duchas?")] == [None, None]


@pytest.mark.parametrize("encoder", ["off", pytest.param("auto", marks=pytest.mark.download)])
def test_the_shipped_cases_pass(encoder, request, tmp_path):
    encoder = str(request.getfixturevalue("folder")) if encoder == "auto" else encoder
    report = Space(tmp_path, RESERVO_ENCODER=encoder).run("evaluate", "-v0")
    assert float(re.search(r"^all .* ([\d.]+)%", report, re.MULTILINE)[1]) >= 97
    assert re.search(r"^core +11/11", report, re.MULTILINE)
    assert "Wrong proposals: 0. Wrong writes: 0." in report


def test_without_the_encoders_files_the_engine_says_which_vocabulary_it_has(settings, tmp_path):
    settings.RESERVO_ENCODER = str(tmp_path)
    assert engine_status().endswith(f"the vocabulary that ships with it: the encoder's files are not in {tmp_path}.")
