from django.contrib import admin
from django.urls import include, path

from accounts.views import handle_join_page
from console.views import render_console_page
from operations.views import handle_health_check

urlpatterns = [
    path("", render_console_page, name="console"),
    path("admin/", admin.site.urls),
    path("api/", include("config.api_urls")),
    path("healthz", handle_health_check),
    path("join/<slug:code>/", handle_join_page, name="join"),
]
