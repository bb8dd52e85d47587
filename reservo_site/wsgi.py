"""The WSGI application. Only servers import this, so this is where the background work starts."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reservo_site.settings")
application = get_wsgi_application()

from reservo_site.operations.background import start_with_the_server  # noqa: E402  (needs Django set up)

start_with_the_server()
