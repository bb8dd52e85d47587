"""Queues each finished turn's spans. The SDK's own thread sends them, and drops them if the collector falls behind."""

import time

from django.conf import settings
from django.db import transaction
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult

from agents.records import Report
from reservo_site.chat.models import Turn
from reservo_site.chat.running import stopped_turn_traced, turn_finished
from reservo_site.telemetry.spans import Recorder

PROBE_SECONDS = 3
# Without it Langfuse shows spans minutes late. Other backends ignore it, and the SDK adds the operator's own headers.
HEADERS = {"x-langfuse-ingestion-version": "4"}


def start_exporting() -> TracerProvider:
    """The provider is not made the global one, so no library's own spans leave with these."""
    resource = Resource.create({SERVICE_NAME: "reservo"}).merge(OTELResourceDetector().detect())  # The variables win.
    provider = TracerProvider(resource=resource)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(headers=HEADERS)))
    tracer = provider.get_tracer("reservo")

    def export(turn: Turn, report: Report | None = None, **kwargs: object) -> None:
        if turn.status == Turn.Status.STOPPED and turn.attempts and report is None:
            return  # Its agents are still at work, and it is sent with their report.
        started_ns = time.time_ns() - round((report.duration_ms if report else 0) * 1e6)
        recorder = Recorder(tracer, started_ns, with_content=settings.RESERVO_OTEL_CONTENT)
        transaction.on_commit(lambda: recorder.record(turn, report), robust=True)

    for signal in (turn_finished, stopped_turn_traced):
        signal.connect(export, weak=False, dispatch_uid=__name__)
    return provider


def collector_accepts() -> bool:
    """Sends it a batch with no spans."""
    return OTLPSpanExporter(headers=HEADERS, timeout=PROBE_SECONDS).export([]) is SpanExportResult.SUCCESS
