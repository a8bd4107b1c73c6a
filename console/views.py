"""Serves the console's single HTML page. Its scripts load all data through the API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(f"{resource_type}-src 'self'" for resource_type in ("script", "style", "img", "connect")),
        *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors", "trusted-types")),
        # No Trusted Types policy is allowed, so the browser rejects every assignment of a string as markup.
        "require-trusted-types-for 'script'",
    ]
)


@require_safe
def render_console_page(request: HttpRequest) -> HttpResponse:
    response = render(request, "console/index.html")
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    return response
