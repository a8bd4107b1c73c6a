"""The HTTP request of a webhook delivery."""

import asyncio
import math
from dataclasses import dataclass

from django.utils import timezone
from django.utils.http import parse_http_date_safe

MAX_RETRY_AFTER_SECONDS = 86400
MAX_HEADER_BYTES = 65536


@dataclass(frozen=True)
class WebhookPostResult:
    error: str = ""
    """Empty after a 2xx response."""
    status: int | None = None
    retry_after_seconds: float = 0


def post_webhook_message(url: str, headers: dict[str, str], body: bytes, timeout_seconds: float) -> WebhookPostResult:
    """`timeout_seconds` spans name resolution to the final response's headers. The response body is not read.

    The request uses no proxy and follows no redirect.
    """
    # Imported on first use, so that servers without webhooks do not load an HTTP client.
    import aiohttp
    from yarl import URL

    async def send_request() -> WebhookPostResult:
        async with (
            aiohttp.ClientSession(
                timeout=aiohttp.ClientTimeout(total=timeout_seconds, ceil_threshold=math.inf),
                auto_decompress=False,
                max_field_size=MAX_HEADER_BYTES,
            ) as session,
            # Without `encoded`, yarl would normalize the path and query, which may hold the receiver's token.
            session.post(URL(url, encoded=True), data=body, headers=headers, allow_redirects=False) as response,
        ):
            if 200 <= response.status < 300:
                return WebhookPostResult(status=response.status)
            retry_after_seconds = _parse_retry_after(response.headers.get("Retry-After", ""))
            return WebhookPostResult(f"answered {response.status}", response.status, retry_after_seconds)

    try:
        return asyncio.run(send_request())
    except (aiohttp.ClientError, OSError, ValueError) as error:
        # `str(error)` can contain the URL and bytes chosen by the receiver.
        return WebhookPostResult(f"{type(error).__name__}: {getattr(error, 'strerror', None) or 'no proper answer'}")


def _parse_retry_after(header_value: str) -> float:
    """Convert delay-seconds or an HTTP date to seconds from now. A malformed `header_value` gives 0."""
    if header_value.isdecimal():
        seconds = float(header_value)
    else:
        seconds = (parse_http_date_safe(header_value) or 0) - timezone.now().timestamp()
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
