import datetime
import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import reservo_site.bookings.models.policy
import reservo_site.bookings.models.space


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Equipment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "aliases",
                    models.CharField(
                        blank=True,
                        help_text="What else members call it, with commas between. The assistant understands these too.",
                        max_length=400,
                        verbose_name="other names",
                    ),
                ),
                ("name_es", models.CharField(max_length=60, unique=True, verbose_name="name in Spanish")),
                ("name_en", models.CharField(max_length=60, unique=True, verbose_name="name in English")),
            ],
            options={
                "verbose_name": "piece of equipment",
                "verbose_name_plural": "equipment",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Holiday",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField(unique=True, verbose_name="date")),
                ("name", models.CharField(max_length=80, verbose_name="name")),
            ],
            options={
                "verbose_name": "holiday",
                "verbose_name_plural": "holidays",
                "ordering": ["date"],
            },
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "aliases",
                    models.CharField(
                        blank=True,
                        help_text="What else members call it, with commas between. The assistant understands these too.",
                        max_length=400,
                        verbose_name="other names",
                    ),
                ),
                ("name", models.CharField(max_length=40, unique=True, verbose_name="name")),
                (
                    "discount_percent",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="discount, in percent",
                    ),
                ),
            ],
            options={
                "verbose_name": "plan",
                "verbose_name_plural": "plans",
                "ordering": ["discount_percent", "id"],
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(unique=True, verbose_name="short name")),
                ("title_es", models.CharField(max_length=120, verbose_name="title in Spanish")),
                (
                    "text_es",
                    models.TextField(
                        max_length=4000,
                        validators=[reservo_site.bookings.models.policy.validate_placeholders],
                        verbose_name="text in Spanish",
                    ),
                ),
                ("title_en", models.CharField(max_length=120, verbose_name="title in English")),
                (
                    "text_en",
                    models.TextField(
                        help_text="In either text, {free_cancellation}, {fee_percent} and {opening_hours} stand for the space's current terms.",
                        max_length=4000,
                        validators=[reservo_site.bookings.models.policy.validate_placeholders],
                        verbose_name="text in English",
                    ),
                ),
                (
                    "examples",
                    models.TextField(
                        blank=True,
                        help_text="One per line, in either language. About six help the assistant to find this policy.",
                        max_length=10000,
                        verbose_name="example questions",
                    ),
                ),
            ],
            options={
                "verbose_name": "policy",
                "verbose_name_plural": "policies",
                "ordering": ["slug"],
            },
        ),
        migrations.CreateModel(
            name="Booking",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField(db_index=True, verbose_name="start")),
                ("ends_at", models.DateTimeField(verbose_name="end")),
                ("held_until", models.DateTimeField()),
                ("title", models.CharField(blank=True, max_length=200, verbose_name="title")),
                (
                    "status",
                    models.CharField(
                        choices=[("confirmed", "Confirmed"), ("cancelled", "Cancelled"), ("no_show", "No-show")],
                        default="confirmed",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("price_cents", models.PositiveBigIntegerField(verbose_name="price")),
                ("fee_cents", models.PositiveBigIntegerField(default=0, verbose_name="fee")),
                ("free_cancellation_minutes", models.PositiveIntegerField()),
                ("fee_percent", models.PositiveSmallIntegerField()),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("reminded", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bookings",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
            ],
            options={
                "verbose_name": "booking",
                "verbose_name_plural": "bookings",
                "permissions": [("waive_fee", "Can waive a fee"), ("import_bookings", "Can import bookings")],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="membership",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="bookings.plan",
                        verbose_name="plan",
                    ),
                ),
            ],
            options={
                "verbose_name": "membership",
                "verbose_name_plural": "membership",
            },
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "aliases",
                    models.CharField(
                        blank=True,
                        help_text="What else members call it, with commas between. The assistant understands these too.",
                        max_length=400,
                        verbose_name="other names",
                    ),
                ),
                ("name", models.CharField(max_length=60, verbose_name="name")),
                (
                    "seats",
                    models.PositiveSmallIntegerField(
                        validators=[django.core.validators.MinValueValidator(1)], verbose_name="seats"
                    ),
                ),
                (
                    "rate_cents",
                    models.PositiveBigIntegerField(
                        help_text="2500 is 25.00 an hour.",
                        validators=[django.core.validators.MaxValueValidator(10000000000)],
                        verbose_name="cents an hour",
                    ),
                ),
                (
                    "cleaning_minutes",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Kept free after each booking made from now on, and not billed.",
                        validators=[
                            reservo_site.bookings.models.space.validate_quarter_hour,
                            django.core.validators.MaxValueValidator(240),
                        ],
                        verbose_name="cleaning time, in minutes",
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="can be booked")),
                ("equipment", models.ManyToManyField(blank=True, to="bookings.equipment", verbose_name="equipment")),
            ],
            options={
                "verbose_name": "room",
                "verbose_name_plural": "rooms",
                "ordering": ["rate_cents", "id"],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[("book", "Book"), ("move", "Move"), ("cancel", "Cancel booking")], max_length=8
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for your answer"),
                            ("confirmed", "Confirmed"),
                            ("declined", "Declined"),
                            ("replaced", "Replaced by a newer proposal"),
                            ("expired", "Expired"),
                            ("failed", "No longer possible"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("repeats", models.JSONField(default=list)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("price_cents", models.PositiveBigIntegerField()),
                ("fee_cents", models.PositiveBigIntegerField(default=0)),
                ("free_cancellation_minutes", models.PositiveIntegerField()),
                ("fee_percent", models.PositiveSmallIntegerField()),
                ("booking_sequence", models.PositiveIntegerField(default=0)),
                ("expires_at", models.DateTimeField()),
                (
                    "booking",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bookings.booking"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("results", models.ManyToManyField(related_name="proposals", to="bookings.booking")),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bookings.room"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Charge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("booking", "Booking"),
                            ("reversal", "Booking reversed"),
                            ("late_fee", "Late cancellation fee"),
                            ("no_show_fee", "No-show fee"),
                            ("waiver", "Fee waived"),
                        ],
                        max_length=12,
                        verbose_name="kind",
                    ),
                ),
                ("amount_cents", models.BigIntegerField(verbose_name="amount")),
                ("day", models.DateField(db_index=True, verbose_name="day")),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="reason")),
                ("posted_at", models.DateTimeField(verbose_name="posted")),
                (
                    "booking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="charges",
                        to="bookings.booking",
                        verbose_name="booking",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="charges",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bookings.room",
                        verbose_name="room",
                    ),
                ),
            ],
            options={
                "verbose_name": "charge",
                "verbose_name_plural": "ledger",
            },
        ),
        migrations.CreateModel(
            name="BookingEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("booked", "Booked"),
                            ("imported", "Imported"),
                            ("retitled", "Title changed"),
                            ("moved", "Moved"),
                            ("cancelled", "Cancelled"),
                            ("no_show", "Marked as a no-show"),
                            ("waived", "Fee waived"),
                        ],
                        max_length=10,
                        verbose_name="what",
                    ),
                ),
                ("at", models.DateTimeField(verbose_name="when")),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="reason")),
                (
                    "booking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="bookings.booking"
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="who",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="bookings.room"
                    ),
                ),
            ],
            options={
                "verbose_name": "change",
                "verbose_name_plural": "history",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="booking",
            name="room",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bookings",
                to="bookings.room",
                verbose_name="room",
            ),
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField(verbose_name="start")),
                ("ends_at", models.DateTimeField(verbose_name="end")),
                (
                    "reason",
                    models.CharField(
                        help_text="Members whose bookings are cancelled will read this.",
                        max_length=200,
                        verbose_name="reason",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="bookings.room",
                        verbose_name="room",
                    ),
                ),
            ],
            options={
                "verbose_name": "room block",
                "verbose_name_plural": "room blocks",
            },
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField()),
                (
                    "booking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slots", to="bookings.booking"
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bookings.room",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(default="Reservo", max_length=80, verbose_name="name")),
                (
                    "free_cancellation_minutes",
                    models.PositiveIntegerField(
                        default=120,
                        help_text="Existing bookings keep the terms that they were made with.",
                        validators=[django.core.validators.MaxValueValidator(129600)],
                        verbose_name="free cancellation, in minutes before the start",
                    ),
                ),
                (
                    "fee_percent",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="fee for a late cancellation or no-show, in percent",
                    ),
                ),
                (
                    "shortest_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(15),
                            reservo_site.bookings.models.space.validate_quarter_hour,
                        ],
                        verbose_name="shortest booking, in minutes",
                    ),
                ),
                (
                    "days_ahead",
                    models.PositiveSmallIntegerField(
                        default=180,
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="days ahead that can be booked",
                    ),
                ),
                (
                    "proposal_minutes",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="minutes until a proposal expires",
                    ),
                ),
                (
                    "reminder_minutes",
                    models.PositiveSmallIntegerField(
                        default=180,
                        help_text="0 sends no reminders.",
                        verbose_name="reminder, in minutes before the start",
                    ),
                ),
            ],
            options={
                "verbose_name": "opening hours and terms",
                "verbose_name_plural": "opening hours and terms",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_space")],
            },
        ),
        migrations.CreateModel(
            name="OpeningHours",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        unique=True,
                        verbose_name="weekday",
                    ),
                ),
                (
                    "opens",
                    models.TimeField(
                        default=datetime.time(8, 0),
                        validators=[reservo_site.bookings.models.space.validate_quarter_hour],
                        verbose_name="opens",
                    ),
                ),
                (
                    "closes",
                    models.TimeField(
                        default=datetime.time(20, 0),
                        help_text="00:00 to 00:00 is open all day.",
                        validators=[reservo_site.bookings.models.space.validate_quarter_hour],
                        verbose_name="closes",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        default=1,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hours",
                        to="bookings.space",
                    ),
                ),
            ],
            options={
                "verbose_name": "opening hours",
                "verbose_name_plural": "opening hours (a weekday with no row is closed)",
                "ordering": ["weekday"],
            },
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"),
                name="room_name_is_unique",
                violation_error_message="Another room has this name.",
            ),
        ),
        migrations.AddIndex(
            model_name="charge",
            index=models.Index(fields=["member", "day"], name="bookings_ch_member__3938f8_idx"),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(fields=["member", "ends_at"], name="bookings_bo_member__150123_idx"),
        ),
        migrations.AddConstraint(
            model_name="booking",
            constraint=models.CheckConstraint(
                condition=models.Q(("ends_at__gt", models.F("starts_at"))), name="booking_ends_after_start"
            ),
        ),
        migrations.AddIndex(
            model_name="block",
            index=models.Index(fields=["room", "ends_at"], name="bookings_bl_room_id_b291fe_idx"),
        ),
        migrations.AddConstraint(
            model_name="block",
            constraint=models.CheckConstraint(
                condition=models.Q(("ends_at__gt", models.F("starts_at"))),
                name="block_ends_after_start",
                violation_error_message="The end must be after the start.",
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(fields=("room", "starts_at"), name="room_is_booked_once"),
        ),
    ]
