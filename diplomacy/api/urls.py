from common.api.routers import GAME_PREFIX, CollectionRouter
from diplomacy.api.relations import RelationViewSet
from diplomacy.api.treaties import TreatyViewSet

router = CollectionRouter()
router.register(f"{GAME_PREFIX}/relations", RelationViewSet, basename="relation")
router.register(f"{GAME_PREFIX}/treaties", TreatyViewSet, basename="treaty")

urlpatterns = router.urls
