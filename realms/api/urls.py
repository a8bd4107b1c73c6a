from common.api.routers import GAME_PREFIX, CollectionRouter, SingletonRouter
from realms.api.constants import ConstantsViewSet
from realms.api.events import EventViewSet
from realms.api.games import GameDetailViewSet, GameListViewSet
from realms.api.maps import ForceViewSet, RegionViewSet, RouteViewSet
from realms.api.realms import RealmViewSet
from realms.api.units import UnitViewSet

router = CollectionRouter()
router.register("games", GameListViewSet, basename="game")
router.register(f"{GAME_PREFIX}/realms", RealmViewSet, basename="realm")
router.register(f"{GAME_PREFIX}/units", UnitViewSet, basename="unit")
router.register(f"{GAME_PREFIX}/events", EventViewSet, basename="event")
router.register(f"{GAME_PREFIX}/regions", RegionViewSet, basename="region")
router.register(f"{GAME_PREFIX}/routes", RouteViewSet, basename="route")
router.register(f"{GAME_PREFIX}/forces", ForceViewSet, basename="force")

singleton_router = SingletonRouter()
singleton_router.register(GAME_PREFIX, GameDetailViewSet, basename="game-detail")
singleton_router.register(f"{GAME_PREFIX}/constants", ConstantsViewSet, basename="constants")

urlpatterns = router.urls + singleton_router.urls
