"""The admin site's settings, and the views, forms and templates that every app's admin shares.

Views only read. Every change goes through an action.
"""

from django.contrib import admin

admin.site.site_header = admin.site.site_title = "realmwar"
# Each game's pages have a tab bar instead.
admin.site.enable_nav_sidebar = False
