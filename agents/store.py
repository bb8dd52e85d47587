"""Writes a report to the database, in three statements however many agents ran."""

import re
from dataclasses import asdict
from typing import Any

from django.db import transaction

from agents.messages import Json
from agents.models import AgentRun, Handoff, ModelPrice, Trace
from agents.records import Report, Run, Step, byte_size

TOTALS = ("input_tokens", "cached_tokens", "output_tokens", "cost_micros")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def store_report(report: Report, *, model: str, fallback: str = "") -> Trace:
    used_tokens = any(step.usage and step.usage.input_tokens for run in report.all_runs for step in run.steps)
    prices = {price.model: price for price in ModelPrice.objects.all()} if used_tokens else {}
    rows = [_row(run, prices.get(run.model), report) for run in report.all_runs]
    faults = [run.fault for run in report.abandoned if run.fault]
    with transaction.atomic(savepoint=False):
        trace = Trace.objects.create(
            pattern=report.pattern,
            model=model,
            duration_ms=report.duration_ms,
            model_calls=report.model_calls,
            handoff_bytes=report.handoff_bytes,
            fallback=faults[0] if faults else fallback,
            **{name: sum(getattr(row, name) for row in rows) for name in TOTALS},
        )
        for row in rows:
            row.trace = trace
        trace.all_runs = AgentRun.objects.bulk_create(rows)
        Handoff.objects.bulk_create(
            Handoff(run=row, package_bytes=byte_size(package), history_bytes=byte_size(row.history), **package)
            for run, row in zip(report.all_runs, rows, strict=True)
            if (package := run.handoff and storable(run.handoff.as_json()))
        )
    return trace


def cost_micros(report: Report) -> int:
    """For a report that is not stored."""
    prices = {price.model: price for price in ModelPrice.objects.all()}
    return sum(_row(run, prices.get(run.model), report).cost_micros for run in report.all_runs)


def storable(value: Any, depth: int = 0) -> Any:
    """A model may write what a database refuses: NUL, half a surrogate pair, NaN, endless nesting."""
    if isinstance(value, str):
        return value if value.isprintable() else UNSTORABLE.sub("\ufffd", value)
    if depth > 20 or (isinstance(value, float) and value - value != 0):
        return None
    if isinstance(value, dict):
        return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, depth + 1) for item in value]
    return value


def _row(run: Run, price: ModelPrice | None, report: Report) -> AgentRun:
    steps = [_step(step, price) for step in run.steps]
    return AgentRun(
        agent=run.agent,
        is_specialist=run.agent != report.supervisor.agent,
        task=storable(run.task),
        model=run.model,
        briefing=run.briefing,
        start_ms=run.start_ms,
        duration_ms=round((run.end_ms or run.start_ms) - run.start_ms, 2),
        history=storable([message.as_json() for message in run.history]),
        steps=steps,
        gaps=storable([asdict(gap) for gap in run.gaps]),
        stops=storable([asdict(stop) for stop in run.stops]),
        fault=run.fault or "",
        error=storable(run.error),
        abandoned=any(run is other for other in report.abandoned),
        model_calls=sum(step.kind == "model" for step in run.steps),
        **{name: sum(step.get(name, 0) for step in steps) for name in TOTALS},
    )


def _step(step: Step, price: ModelPrice | None) -> Json:
    row: Json = {"kind": step.kind, "start_ms": step.start_ms, "end_ms": step.end_ms, "position": step.position}
    if step.tool_use_id:
        row["tool_use_id"] = storable(step.tool_use_id)
    if step.usage and (step.usage.input_tokens or step.usage.output_tokens):
        row.update(asdict(step.usage), cost_micros=price.cost_micros(step.usage) if price else 0)
    if step.discarded:
        row["discarded"] = storable(step.discarded)
    return row
