"""`/health/`, for load balancers. It comes before the host check and the HTTPS redirect, which they fail."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from reservo_site.common.middleware import Handler
from reservo_site.operations.disk import database_disk


def health_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/health/":
            return get_response(request)
        if (disk := database_disk()) and disk.is_full:
            return JsonResponse({"status": "disk full"}, status=503)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        except Error:
            return JsonResponse({"status": "database unavailable"}, status=503)
        return JsonResponse({"status": "ok"})

    return middleware
