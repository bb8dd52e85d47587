import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("bookings", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(blank=True, max_length=80, verbose_name="title")),
                ("opening_key", models.CharField(blank=True, max_length=255)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="started")),
                (
                    "updated_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="last message"),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(verbose_name="message")),
                (
                    "language",
                    models.CharField(
                        choices=[("es", "Español"), ("en", "English")], max_length=8, verbose_name="language"
                    ),
                ),
                ("by_button", models.BooleanField(default=False)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="date"),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        default="queued",
                        max_length=8,
                        verbose_name="status",
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(db_index=True, null=True)),
                ("progress", models.JSONField(default=list)),
                ("answer", models.TextField(blank=True, verbose_name="answer")),
                ("facts", models.JSONField(default=list)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("answered", "Answered"),
                            ("asked", "Asked for details"),
                            ("refused", "Could not be done"),
                            ("unanswered", "Unanswered"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                ("guard_fired", models.BooleanField(default=False, verbose_name="guard fired")),
                (
                    "feedback",
                    models.CharField(
                        blank=True,
                        choices=[("up", "Thumbs up"), ("down", "Thumbs down")],
                        max_length=4,
                        verbose_name="feedback",
                    ),
                ),
                ("comment", models.TextField(blank=True, verbose_name="member's comment")),
                ("wants_person", models.BooleanField(default=False, verbose_name="asked for a person")),
                ("needs_review", models.BooleanField(default=False, verbose_name="waiting for review")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="chat.conversation",
                        verbose_name="conversation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
                ("proposals", models.ManyToManyField(related_name="turns", to="bookings.proposal")),
                (
                    "trace",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="turn", to="agents.trace"
                    ),
                ),
            ],
            options={
                "verbose_name": "turn",
                "verbose_name_plural": "turns",
                "permissions": [("read_traces", "Can read conversations and traces")],
            },
        ),
        migrations.CreateModel(
            name="StaffReply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(max_length=4000, verbose_name="reply")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="replies", to="chat.turn"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["member", "updated_at"], name="chat_conver_member__3cc7d1_idx"),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("opening_key", ""), _negated=True),
                fields=("member", "opening_key"),
                name="conversation_opens_once",
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["conversation", "id"], name="chat_turn_convers_bb73f1_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["member", "created_at"], name="chat_turn_member__7a35ca_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["outcome", "id"], name="chat_turn_outcome_fd1feb_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["feedback", "id"], name="chat_turn_feedbac_d54702_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(condition=models.Q(("needs_review", True)), fields=["id"], name="turns_to_review"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(condition=models.Q(("guard_fired", True)), fields=["id"], name="turns_with_guard"),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lease_until__isnull", False)), fields=("conversation",), name="one_turn_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("conversation", "idempotency_key"),
                name="turn_runs_once",
            ),
        ),
    ]
