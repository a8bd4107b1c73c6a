from realms.models.events import Event
from realms.models.games import Game, RulesetVersion
from realms.models.orders import RealmCapOrder, StanceOrder, UnitCapOrder
from realms.models.quotas import StorageUsage
from realms.models.world import MasterCap, Realm, Region, Route, Unit

__all__ = [
    "Event",
    "Game",
    "MasterCap",
    "Realm",
    "RealmCapOrder",
    "Region",
    "Route",
    "RulesetVersion",
    "StanceOrder",
    "StorageUsage",
    "Unit",
    "UnitCapOrder",
]
