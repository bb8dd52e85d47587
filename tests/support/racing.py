import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection

from reservo_site.bookings.refusals import TermsChanged


def race(racers, losing=TermsChanged):
    line = threading.Barrier(len(racers))

    def run(racer):
        try:
            line.wait()
            with suppress(losing):
                racer()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(racers)) as pool:
        list(pool.map(run, racers))
