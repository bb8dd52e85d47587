import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AgentRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("duration_ms", models.FloatField(default=0, verbose_name="time")),
                ("model_calls", models.PositiveIntegerField(default=0, verbose_name="model calls")),
                ("input_tokens", models.PositiveBigIntegerField(default=0, verbose_name="input tokens")),
                ("cached_tokens", models.PositiveBigIntegerField(default=0, verbose_name="cached tokens")),
                ("output_tokens", models.PositiveBigIntegerField(default=0, verbose_name="output tokens")),
                ("cost_micros", models.PositiveBigIntegerField(default=0, verbose_name="cost")),
                ("agent", models.CharField(max_length=60, verbose_name="agent")),
                ("is_specialist", models.BooleanField()),
                ("task", models.TextField(verbose_name="task")),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("briefing", models.TextField(blank=True)),
                ("start_ms", models.FloatField()),
                ("history", models.JSONField()),
                ("steps", models.JSONField()),
                ("gaps", models.JSONField(default=list)),
                ("stops", models.JSONField(default=list)),
                (
                    "fault",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("timeout", "The model did not answer in time"),
                            ("rate_limited", "The provider's rate limit was reached"),
                            ("unavailable", "The provider could not be reached"),
                            ("bad_key", "The provider rejected the key"),
                            ("bad_request", "The provider rejected the request"),
                            ("refused", "The model refused"),
                            ("cut_off", "The reply was cut off"),
                            ("nonsense", "The reply made no sense"),
                            ("over_budget", "The turn made too many calls"),
                            ("crashed", "An internal error"),
                            ("stopped", "Stopped by the member"),
                        ],
                        max_length=20,
                        verbose_name="fault",
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("abandoned", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "agent run",
                "verbose_name_plural": "agent runs",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ModelPrice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "model",
                    models.CharField(
                        help_text="As in the setting, such as anthropic:claude-sonnet-5.",
                        max_length=200,
                        unique=True,
                        verbose_name="model",
                    ),
                ),
                (
                    "input",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="a million input tokens",
                    ),
                ),
                (
                    "cached",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="a million tokens read from the cache",
                    ),
                ),
                (
                    "cache_write",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="a million tokens written to the cache",
                    ),
                ),
                (
                    "output",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="a million output tokens",
                    ),
                ),
            ],
            options={
                "verbose_name": "model price",
                "verbose_name_plural": "model prices",
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("duration_ms", models.FloatField(default=0, verbose_name="time")),
                ("model_calls", models.PositiveIntegerField(default=0, verbose_name="model calls")),
                ("input_tokens", models.PositiveBigIntegerField(default=0, verbose_name="input tokens")),
                ("cached_tokens", models.PositiveBigIntegerField(default=0, verbose_name="cached tokens")),
                ("output_tokens", models.PositiveBigIntegerField(default=0, verbose_name="output tokens")),
                ("cost_micros", models.PositiveBigIntegerField(default=0, verbose_name="cost")),
                (
                    "pattern",
                    models.CharField(
                        choices=[
                            ("direct", "Direct"),
                            ("route", "One specialist"),
                            ("fanout", "Fan-out"),
                            ("handoff", "Handoff"),
                            ("pipeline", "Pipeline"),
                            ("mixed", "Mixed"),
                        ],
                        max_length=10,
                        verbose_name="pattern",
                    ),
                ),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("handoff_bytes", models.PositiveIntegerField(default=0, verbose_name="handoff bytes")),
                ("fallback", models.CharField(blank=True, max_length=20)),
            ],
            options={
                "verbose_name": "trace",
                "verbose_name_plural": "traces",
            },
        ),
        migrations.CreateModel(
            name="Handoff",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sender", models.CharField(max_length=60, verbose_name="sender")),
                ("receiver", models.CharField(max_length=60, verbose_name="receiver")),
                ("reason", models.TextField(verbose_name="reason")),
                ("task", models.TextField(verbose_name="task")),
                ("context", models.JSONField()),
                ("package_bytes", models.PositiveIntegerField(verbose_name="package, in bytes")),
                ("history_bytes", models.PositiveIntegerField(verbose_name="history left behind, in bytes")),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="handoff", to="agents.agentrun"
                    ),
                ),
            ],
            options={
                "verbose_name": "handoff",
                "verbose_name_plural": "handoffs",
            },
        ),
        migrations.AddField(
            model_name="agentrun",
            name="trace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="agents.trace"
            ),
        ),
        migrations.AddIndex(
            model_name="agentrun",
            index=models.Index(fields=["agent", "id"], name="agents_agen_agent_553a91_idx"),
        ),
    ]
