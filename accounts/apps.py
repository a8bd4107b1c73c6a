from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save, pre_save


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts.actions import sessions

        pre_save.connect(sessions.detect_password_change, sender=settings.AUTH_USER_MODEL)
        post_save.connect(sessions.revoke_sessions_after_password_change, sender=settings.AUTH_USER_MODEL)
