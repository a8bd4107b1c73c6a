"""Fixed-window rate limits. The counters are database rows, so a limit holds across processes and machines."""

import hashlib
import math
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from common.models import RateLimitCounter

RATE_LIMIT_WINDOW = timedelta(minutes=1)


def record_request(scope: str, client_key: object, max_requests: int) -> int:
    """Count one request by `client_key` in its current window of `scope`.

    Return 0 if the request is within `max_requests`, otherwise the seconds until the window resets.
    """
    now, key = timezone.now(), f"{scope}:{hashlib.sha256(str(client_key).encode()).hexdigest()}"
    below_limit = RateLimitCounter.objects.filter(
        key=key, window_start__gt=now - RATE_LIMIT_WINDOW, count__lt=max_requests
    )
    if below_limit.update(count=F("count") + 1):
        return 0
    RateLimitCounter.objects.filter(window_start__lte=now - RATE_LIMIT_WINDOW).delete()
    counter, created = RateLimitCounter.objects.get_or_create(key=key, defaults={"window_start": now, "count": 1})
    # Another process may have created the counter since the first UPDATE.
    if created or below_limit.update(count=F("count") + 1):
        return 0
    return max(math.ceil((counter.window_start + RATE_LIMIT_WINDOW - now).total_seconds()), 1)
