"""A turn's spans, made from its report once it has ended, so that the runners know nothing of telemetry."""

from dataclasses import dataclass

from opentelemetry.context import Context
from opentelemetry.trace import Link, Span, SpanKind, StatusCode, Tracer, set_span_in_context

from agents.messages import Json
from agents.records import Report, Run, Step
from reservo_site.chat.agent_history import TOOL_LABELS
from reservo_site.chat.models import Turn
from reservo_site.telemetry import content


@dataclass(frozen=True)
class Recorder:
    tracer: Tracer
    started_ns: int  # What the report's times count from.
    with_content: bool

    def record(self, turn: Turn, report: Report | None) -> None:
        attributes: Json = {
            "gen_ai.agent.name": "reservo",
            "gen_ai.provider.name": "reservo",
            "gen_ai.conversation.id": str(turn.conversation_id),
            "reservo.turn.id": turn.pk,
            "reservo.turn.outcome": str(turn.outcome),
            "reservo.turn.pattern": report.pattern if report else "direct",
            "reservo.turn.guard_fired": turn.guard_fired,
        }
        if self.with_content:
            attributes |= content.of_turn(turn)
        error = "failed" if turn.outcome == Turn.Outcome.FAILED else ""
        root = self._span(None, "invoke_agent", "reservo", 0, report.duration_ms if report else 0, attributes, error)
        links: list[Link] = []
        for run in report.all_runs if report else []:  # A handoff's receiver comes right after its sender.
            span = self._run(root, run, links)
            links = [Link(span.get_span_context(), {"reservo.link": "handoff"})] if run.handoff else []

    def _run(self, root: Span, run: Run, links: list[Link]) -> Span:
        attributes = {"gen_ai.agent.name": run.agent, **_model_of(run)}
        if self.with_content:
            attributes |= content.of_run(run)
        end_ms = run.end_ms or run.start_ms
        span = self._span(root, "invoke_agent", run.agent, run.start_ms, end_ms, attributes, run.fault or "", links)
        for step in run.steps:
            (self._chat if step.kind == "model" else self._tool)(span, run, step)
        return span

    def _chat(self, parent: Span, run: Run, step: Step) -> None:
        attributes = _model_of(run)
        if usage := step.usage:
            attributes |= {
                "gen_ai.usage.input_tokens": usage.input_tokens,
                "gen_ai.usage.output_tokens": usage.output_tokens,
                "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
                "gen_ai.usage.cache_write.input_tokens": usage.cache_write_tokens,
            }
        if self.with_content:
            attributes |= content.of_chat(run.history[: step.position], run.history[step.position : step.position + 1])
        error = run.fault if run.fault and step.position == len(run.history) else ""  # No reply came of it.
        model = attributes["gen_ai.request.model"]
        self._span(parent, "chat", model, step.start_ms, step.end_ms, attributes, error)

    def _tool(self, parent: Span, run: Run, step: Step) -> None:
        call = next(call for call in run.history[step.position - 1].calls if call.id == step.tool_use_id)
        results = [result for message in run.history[step.position : step.position + 1] for result in message.results]
        result = next((result for result in results if result.tool_use_id == call.id), None)
        name = call.name if call.name in TOOL_LABELS else "unknown"  # A made-up name could hold the member's words.
        attributes: Json = {"gen_ai.tool.name": name, "gen_ai.tool.call.id": call.id, "gen_ai.tool.type": "function"}
        if self.with_content:
            attributes |= content.of_tool(call, result)
        error = (run.fault or "") if result is None else "bad_call" if result.is_error else ""
        self._span(parent, "execute_tool", name, step.start_ms, step.end_ms, attributes, error)

    def _span(
        self,
        parent: Span | None,
        operation: str,
        subject: str,
        start_ms: float,
        end_ms: float,
        attributes: Json,
        error: str,
        links: list[Link] | None = None,
    ) -> Span:
        span = self.tracer.start_span(
            f"{operation} {subject}",
            context=set_span_in_context(parent) if parent else Context(),
            kind=SpanKind.CLIENT if operation == "chat" else SpanKind.INTERNAL,
            attributes={"gen_ai.operation.name": operation, **attributes},
            links=links,
            start_time=self.started_ns + round(start_ms * 1e6),
        )
        if error:  # Only its kind, since a provider's message may quote the request.
            span.set_attribute("error.type", str(error))
            span.set_status(StatusCode.ERROR)
        span.end(self.started_ns + round(end_ms * 1e6))
        return span


def _model_of(run: Run) -> Json:
    provider, _, model = run.model.partition(":")
    return {"gen_ai.provider.name": provider if model else "reservo", "gen_ai.request.model": model or run.model}
