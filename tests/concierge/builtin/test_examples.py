"""The examples and the code agree, with no network in between."""

import re

import pytest

from reservo_site.concierge.builtin.tags import FLAGS, ROLES, kinds
from reservo_site.concierge.builtin.vocabulary import LANGUAGES
from reservo_site.concierge.training.examples import MARKED, all_examples
from reservo_site.concierge.training.spaces import invented_spaces
from reservo_site.concierge.training.stating import stated_meaning
from tests.support.environment import ROOT

SHARES = 8  # A language takes most of a minute, which the workers can then divide. `make test` takes two shares.


@pytest.mark.parametrize("share", [pytest.param(n, marks=[pytest.mark.slow] * (n > 1)) for n in range(SHARES)])
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_examples_tags_give_the_meaning_that_it_states(language, share):
    examples = [one for one in all_examples() if one.language == language and (one.writer or one.meaning)]
    assert len(examples) > 10_000
    examples = examples[share::SHARES]
    assert [(one.parts, one.meaning, now) for one in examples if (now := stated_meaning(one)) != one.meaning][:5] == []


def test_the_examples_the_code_and_the_docs_have_the_same_tags():
    parts = [part for example in all_examples() for part in example.parts]
    used = {tag for label, _ in parts for tag in label.split("+")}
    used |= {role for _, text in parts for _, role in MARKED.findall(text)}
    assert used == {*kinds(), *FLAGS, *ROLES} - {"", "turn"}
    assert used <= set(re.findall(r"`\+?(\w+)`", (ROOT / "docs/tags.md").read_text()))


def test_each_question_on_a_policy_names_one_of_its_own_space():
    spaces = invented_spaces()
    assert [slug for one in spaces for slug, _ in one.questions if slug not in {*one.policies, "none"}] == []
