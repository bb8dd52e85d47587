import re
from dataclasses import replace

import numpy as np
import pytest

from reservo_site.bookings.models import Policy
from reservo_site.concierge.builtin.learning import shipped
from reservo_site.concierge.builtin.learning.encoder import encoder_folder, load_encoder
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.warmup import engine_status
from tests.support.processes import Space

pytestmark = pytest.mark.any_database

# The first values that sentence-transformers gives for this sentence, at unit length.
SENTENCE, REFERENCE = (
    "¿Puedo traer a mi perro? 🐕",
    [0.0773, -0.0607, 0.0284, 0.0388, 0.0072, -0.0345, -0.0044, -0.0211],
)


@pytest.fixture
def folder(settings):
    settings.RESERVO_ENCODER = "auto"
    return encoder_folder() or pytest.skip("The sentence encoder is missing: run manage.py fetch_encoder.")


@pytest.mark.download
def test_the_encoder_agrees_with_sentence_transformers(folder):
    alone, batched = load_encoder(folder).encode([SENTENCE])[0], load_encoder(folder).encode(["Hello", SENTENCE])[1]
    np.testing.assert_allclose([alone[:8], batched[:8]], [REFERENCE, REFERENCE], atol=1e-3)


@pytest.mark.download
def test_the_encoder_finds_a_policy_asked_for_in_words_that_it_does_not_have(folder, space):
    Policy.objects.create(slug="umbrellas", title_en="Umbrellas", text_en="Reception lends umbrellas on rainy days.")
    plain = shipped.load(None)
    with_it, without = Library(replace(plain, encoder=load_encoder(folder))), Library(plain)
    assert with_it.find("¿Me prestan un paraguas?").slug == "umbrellas"
    assert without.find("¿Me prestan un paraguas?") is None


@pytest.mark.parametrize("encoder", ["off", pytest.param("auto", marks=pytest.mark.soak)])
def test_the_shipped_cases_pass(encoder, request, tmp_path):
    encoder = str(request.getfixturevalue("folder")) if encoder == "auto" else encoder
    report = Space(tmp_path, RESERVO_ENCODER=encoder).run("evaluate", "-v0")
    assert float(re.search(r"^all .* ([\d.]+)%", report, re.MULTILINE)[1]) >= 97
    assert re.search(r"^core +11/11", report, re.MULTILINE)
    assert "Wrong proposals: 0. Wrong writes: 0." in report


def test_without_its_files_the_engine_says_that_it_runs_on_ngrams(settings, tmp_path):
    settings.RESERVO_ENCODER = str(tmp_path)
    assert engine_status() == f"The built-in engine runs on n-grams alone: the encoder's files are not in {tmp_path}."
