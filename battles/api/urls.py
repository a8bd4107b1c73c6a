from battles.api.plan_layouts import PlanLayoutViewSet
from battles.api.plans import BattlefieldViewSet, PlanDraftViewSet, PlanViewSet
from battles.api.reports import BattleViewSet
from common.api.routers import GAME_PREFIX, CollectionRouter, SingletonRouter

router = CollectionRouter()
router.register(f"{GAME_PREFIX}/plans", PlanViewSet, basename="plan")
router.register(f"{GAME_PREFIX}/plan-drafts", PlanDraftViewSet, basename="plan-draft")
router.register(f"{GAME_PREFIX}/plan-layouts", PlanLayoutViewSet, basename="plan-layout")
router.register(f"{GAME_PREFIX}/battles", BattleViewSet, basename="battle")

singleton_router = SingletonRouter()
singleton_router.register(f"{GAME_PREFIX}/regions/<key:key>/battlefield", BattlefieldViewSet, basename="battlefield")

urlpatterns = router.urls + singleton_router.urls
