"""Each turn as an OpenTelemetry trace, by the GenAI conventions. It needs the `otel` extra."""
