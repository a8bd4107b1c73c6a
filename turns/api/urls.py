from common.api.routers import GAME_PREFIX, CollectionRouter, SingletonRouter
from turns.api.previews import PreviewViewSet
from turns.api.rollbacks import RollbackViewSet
from turns.api.schedules import ReadinessViewSet, ScheduleViewSet
from turns.api.simulations import JobViewSet, SimulationViewSet
from turns.api.turns import TurnViewSet
from turns.api.worlds import WorldViewSet

router = CollectionRouter()
router.register(f"{GAME_PREFIX}/turns", TurnViewSet, basename="turn")
router.register(f"{GAME_PREFIX}/previews", PreviewViewSet, basename="preview")
router.register(f"{GAME_PREFIX}/rollbacks", RollbackViewSet, basename="rollback")
router.register("", SimulationViewSet, basename="simulation")
router.register("jobs", JobViewSet, basename="job")

singleton_router = SingletonRouter()
singleton_router.register(f"{GAME_PREFIX}/world", WorldViewSet, basename="world")
singleton_router.register(f"{GAME_PREFIX}/schedule", ScheduleViewSet, basename="schedule")
singleton_router.register(f"{GAME_PREFIX}/readiness", ReadinessViewSet, basename="readiness")

urlpatterns = router.urls + singleton_router.urls
