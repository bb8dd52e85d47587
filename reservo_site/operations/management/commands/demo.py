from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import timezone

from reservo_site.accounts.credentials import make_sign_in_path
from reservo_site.operations.demo.activity import load_activity
from reservo_site.operations.demo.space import demo_accounts, load_demo_space


class Command(BaseCommand):
    help = "Load the demo space if it is not there, and print a fresh sign-in link for each of its accounts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--activity", action="store_true", help="add a fortnight of bookings and conversations")

    def handle(self, *args: Any, activity: bool, **options: Any) -> None:
        load_demo_space()
        if activity:
            load_activity(now=timezone.now())
        self.stdout.write("Sign in with one of these links. Each works once, within an hour.")
        for user in demo_accounts():
            path = make_sign_in_path(user=user, now=timezone.now())
            self.stdout.write(f"  {user.username:<6} {settings.RESERVO_URL}{path}")
