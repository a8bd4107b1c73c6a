"""A limit on the bytes that a realm's players can add to the database in one turn.

The API wraps each request of a player in `enforce_storage_quota`, and actions call `charge_storage` for what they
write. Other callers (game masters, the admin, commands, turns) have no quota.

Usage is counted per realm, because a ruler can create any number of captain accounts. Rulers and captains have separate
counters, so that a captain cannot block the ruler.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from django.db.models import F

from realms.models import Game, Realm, StorageUsage
from realmwar.core.errors import ConflictError

BASE_QUOTA_BYTES = 4 * 2**20
QUOTA_BYTES_PER_UNIT = 512


class QuotaOwner(NamedTuple):
    realm: Realm
    by_captains: bool


_current_owner: ContextVar[QuotaOwner | None] = ContextVar("storage_quota_owner", default=None)


@contextmanager
def enforce_storage_quota(realm: Realm, *, by_captains: bool) -> Iterator[None]:
    token = _current_owner.set(QuotaOwner(realm, by_captains))
    try:
        yield
    finally:
        _current_owner.reset(token)


def charge_storage(game: Game, byte_count: int) -> None:
    """Add `byte_count` to the current owner's usage, or raise ConflictError. `game` must be locked."""
    owner = _current_owner.get()
    if owner is None or not byte_count:
        return
    usage = StorageUsage.objects.filter(**owner._asdict(), turn=game.open_turn)
    # The common case takes one query and does not count the realm's units.
    if usage.filter(byte_count__lte=BASE_QUOTA_BYTES - byte_count).update(byte_count=F("byte_count") + byte_count):
        return
    total_bytes = byte_count + (usage.values_list("byte_count", flat=True).first() or 0)
    quota_bytes = BASE_QUOTA_BYTES + QUOTA_BYTES_PER_UNIT * owner.realm.units.count()
    if total_bytes > quota_bytes:
        role = "captains" if owner.by_captains else "rulers"
        raise ConflictError(
            f"this change exceeds the storage quota of the {role} of {owner.realm}, which is {quota_bytes:,} bytes "
            f"per turn; the quota resets when turn {game.open_turn + 1} opens",
            "too_many_orders",
        )
    StorageUsage.objects.update_or_create(
        **owner._asdict(), defaults={"turn": game.open_turn, "byte_count": total_bytes}
    )
