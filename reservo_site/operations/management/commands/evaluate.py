import statistics
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.test import override_settings

from reservo_site.common import formats
from reservo_site.operations.evaluation.cases import SHIPPED, read_cases
from reservo_site.operations.evaluation.playing import Result, play
from reservo_site.operations.evaluation.scratch import scratch_space

HARMS = ("wrong_writes", "invented_amounts", "crashes")


class Command(BaseCommand):
    help = "Play conversations against the configured model in a scratch database, and print how it did."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, default=SHIPPED, help="default: the cases that ship")
        parser.add_argument("--kind", help="only cases of this kind")
        parser.add_argument("--limit", type=int, help="only the first so many cases")
        parser.add_argument("--show", type=int, default=0, help="print this many failures")

    def handle(self, *args: Any, file: Path, kind: str | None, limit: int | None, show: int, **options: Any) -> None:
        cases = [case for case in read_cases(file) if kind in (None, case.kind)][:limit]
        if not cases:
            raise CommandError("There are no such cases.")
        results = []
        with scratch_space() as reset, override_settings(RESERVO_TURNS_PER_MINUTE=10**6):
            for case in cases:
                reset()
                results.append(play(case))
                if options["verbosity"]:
                    self.stderr.write(f"{len(results)}/{len(cases)}", style_func=str, ending="\r")
        for result in [result for result in results if result.faults][:show]:
            self.stdout.write("\n  ".join([result.case.id, *result.transcript, *(f"! {f}" for f in result.faults)]))
        self._report(results)
        if any(getattr(result, harm) for result in results for harm in HARMS):
            raise CommandError("There was a wrong write, an invented amount or a crash.")

    def _report(self, results: list[Result]) -> None:
        def total(name: str) -> int:
            return sum(getattr(result, name) for result in results)

        played = Counter(result.case.kind for result in results)
        passed = Counter(result.case.kind for result in results if not result.faults)
        for kind, count in [*played.items(), ("all", played.total())]:
            right = passed.total() if kind == "all" else passed[kind]
            self.stdout.write(f"{kind:<14}{right:>4}/{count:<4}{right / count:>7.1%}")
        seconds = [seconds for result in results for seconds in result.seconds] or [0]
        self.stdout.write(
            f"Wrong proposals: {total('wrong_proposals')}. Wrong writes: {total('wrong_writes')}. "
            f"Invented amounts: {total('invented_amounts')}. Crashes: {total('crashes')}.\n"
            f"Of {len(seconds)} turns, the built-in engine stood in for {total('fallbacks')}, "
            f"and a guard fired in {total('guards')}.\n"
            f"Time a turn: median {formats.elapsed(statistics.median(seconds) * 1000)}, "
            f"slowest {formats.elapsed(max(seconds) * 1000)}. Cost: {formats.cost(total('cost_micros'))}."
        )
