from accounts.api.players import InvitationAcceptanceViewSet, InvitationViewSet, PlayerViewSet
from accounts.api.users import AccountViewSet, SignInLinkViewSet, SignInViewSet, TokenViewSet
from common.api.routers import GAME_PREFIX, CollectionRouter, SingletonRouter

router = CollectionRouter()
router.register(f"{GAME_PREFIX}/players", PlayerViewSet, basename="player")
router.register(f"{GAME_PREFIX}/invitations", InvitationViewSet, basename="invitation")
router.register("invitations", InvitationAcceptanceViewSet, basename="invitation-acceptance")
router.register("sign-in", SignInViewSet, basename="sign-in")
router.register("sign-in-links", SignInLinkViewSet, basename="sign-in-link")
router.register("tokens", TokenViewSet, basename="token")

singleton_router = SingletonRouter()
singleton_router.register("me", AccountViewSet, basename="account")

urlpatterns = router.urls + singleton_router.urls
