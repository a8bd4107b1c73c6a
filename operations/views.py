"""The `/healthz` endpoint."""

from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from operations.health import build_health_report


@require_safe
@never_cache
def handle_health_check(request: HttpRequest) -> JsonResponse:
    """A degraded status is a 503 only with `?strict`, so that one failing game does not take the server offline."""
    report = build_health_report(detailed=_is_operator(request))
    is_healthy = report["status"] == "ok" if "strict" in request.GET else report["status"] != "down"
    return JsonResponse(report, status=200 if is_healthy else 503)


def _is_operator(request: HttpRequest) -> bool:
    try:
        return request.user.is_superuser
    except DatabaseError:
        return False
