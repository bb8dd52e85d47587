import random
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from reservo_site.concierge.builtin.network.pieces import encoder_folder, encoder_pieces, shipped_pieces
from reservo_site.concierge.builtin.network.running import Network
from reservo_site.concierge.builtin.tags import kinds
from reservo_site.concierge.builtin.vocabulary import TRAINED_DIR
from reservo_site.concierge.training.examples import all_examples
from reservo_site.concierge.training.scoring import report
from reservo_site.concierge.training.spaces import invented_spaces

# How many passes, and the highest learning rate.
AFRESH, REFITTING = (18, 2e-4), (1, 4e-5)


class Command(BaseCommand):
    help = "Refit the built-in engine's network to the examples. For developers: it needs the train extra."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--afresh", action="store_true", help="start from the pretrained encoder")
        parser.add_argument("--passes", type=int, help="over the examples; 0 only scores the held-out writers")
        parser.add_argument("--rate", type=float, help="the highest learning rate")
        parser.add_argument("--writers", type=int, help="learn from only so many, to see what more would bring")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--to", type=Path, default=TRAINED_DIR, help="the folder for the network")

    def handle(self, *args: Any, afresh: bool, writers: int | None, seed: int, to: Path, **options: Any) -> None:
        try:
            from reservo_site.concierge.training import fitting, lexicon, network
        except ImportError as error:
            raise CommandError(f"{error}. Install the train extra: pip install -e '.[train]'") from None
        if not ((folder := encoder_folder()) and (pieces := encoder_pieces(folder))):
            raise CommandError("Training needs the pretrained encoder. Run fetch_encoder first.")
        usual = dict(zip(("passes", "rate"), AFRESH if afresh else REFITTING, strict=True))
        plan: Any = {name: value if options[name] is None else options[name] for name, value in usual.items()}
        examples, spaces = [one for one in all_examples() if not one.is_held_out], invented_spaces()
        if writers:
            chosen = set(random.Random(0).sample(sorted({one.writer for one in examples} - {""}), writers))
            examples = [one for one in examples if one.writer in chosen]
        if plan["passes"]:
            if to == TRAINED_DIR:
                lexicon.ship_words()
                lexicon.ship_pieces(folder, pieces)
                shipped_pieces.cache_clear()
            start = network.TrainedNetwork.pretrained if afresh else network.TrainedNetwork.shipped
            learner = start(kinds(), folder if afresh else TRAINED_DIR)
            saves = Path(settings.RESERVO_CACHE_DIR) / f"training-{afresh}-{writers}-{seed}-{plan['passes']}.pt"
            learnt = [space for space in spaces if not space.is_held_out]
            for loss in fitting.Fitting(learner, pieces, seed=seed).fit(examples, learnt, saves=saves, **plan):
                self.stdout.write(f"A pass is done, with a loss of {loss:.3f}.")
            learner.ship(to)
            saves.unlink()
        unseen = [one for one in all_examples() if one.is_held_out], [space for space in spaces if space.is_held_out]
        self.stdout.write(f"With the encoder: {report(*unseen, Network(pieces, to))}")
        self.stdout.write(f"Without it: {report(*unseen, Network(shipped_pieces(), to))}")
