"""The admin of realms, regions, routes, units and events, and the base classes for every page that has a game."""

from django.contrib import admin

from realms.admin import events, world  # noqa: F401 (registers the models)

admin.site.index_title = "Games"
admin.site.index_template = "realms/admin/index.html"
