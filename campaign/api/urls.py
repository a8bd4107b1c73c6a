from campaign.api.commanders import CommanderViewSet
from campaign.api.orders import CampaignOrderViewSet
from campaign.api.reports import TurnReportViewSet
from campaign.api.state import CampaignViewSet, ProvinceViewSet
from common.api.routers import GAME_PREFIX, CollectionRouter, SingletonRouter

router = CollectionRouter()
router.register(f"{GAME_PREFIX}/provinces", ProvinceViewSet, basename="province")
router.register(f"{GAME_PREFIX}/commanders", CommanderViewSet, basename="commander")
router.register(f"{GAME_PREFIX}/orders", CampaignOrderViewSet, basename="campaign-order")
router.register(f"{GAME_PREFIX}/reports", TurnReportViewSet, basename="turn-report")

singleton_router = SingletonRouter()
singleton_router.register(f"{GAME_PREFIX}/campaign", CampaignViewSet, basename="campaign")

urlpatterns = router.urls + singleton_router.urls
