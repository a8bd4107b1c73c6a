"""The URLs under /api/."""

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from common.api.views import handle_unknown_path

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="schema")),
    path("v1/", include("realms.api.urls")),
    path("v1/", include("diplomacy.api.urls")),
    path("v1/", include("campaign.api.urls")),
    path("v1/", include("battles.api.urls")),
    path("v1/", include("turns.api.urls")),
    path("v1/", include("accounts.api.urls")),
    re_path("", handle_unknown_path),
]
