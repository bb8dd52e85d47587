"""Where the bars of a turn's timeline go, in percent of its width."""

from bisect import bisect_left

from agents.models import AgentRun

THINNEST_BAR = 3  # So that an instant call can be seen and clicked.
MOST_STRETCH = 70  # What is left stays true to time.


class Axis:
    """Time, stretched by one thin bar wherever a call starts. So no bar covers another, and all keep their order."""

    def __init__(self, runs: list[AgentRun]) -> None:
        self._starts = sorted((step["start_ms"], run.pk, n) for run in runs for n, step in enumerate(run.steps))
        self._origin = min((run.start_ms for run in runs), default=0)
        length_ms = max([*(run.start_ms + run.duration_ms - self._origin for run in runs), 0.01])
        self._thinnest = min(THINNEST_BAR, MOST_STRETCH / max(len(self._starts), 1))
        self._scale = (100 - self._thinnest * len(self._starts)) / length_ms

    def call_bar(self, run: AgentRun, number: int, end_ms: float) -> tuple[str, str]:
        start_ms = run.steps[number]["start_ms"]
        place = self._starts.index((start_ms, run.pk, number))
        return self._bar(start_ms, place, end_ms, max(place + 1, self._started_before(end_ms)))

    def run_bar(self, run: AgentRun) -> tuple[str, str]:
        end_ms = run.start_ms + run.duration_ms
        return self._bar(run.start_ms, self._started_before(run.start_ms), end_ms, self._started_before(end_ms))

    def _started_before(self, ms: float) -> int:
        return bisect_left(self._starts, ms, key=lambda start: start[0])

    def _bar(self, start_ms: float, calls_at_start: int, end_ms: float, calls_at_end: int) -> tuple[str, str]:
        """Its left edge and its width."""
        x = (start_ms - self._origin) * self._scale + calls_at_start * self._thinnest
        width = (end_ms - start_ms) * self._scale + (calls_at_end - calls_at_start) * self._thinnest
        return f"{x:.2f}", f"{width:.2f}"
