"""Roles in games, and sign-in credentials. No game state refers to a user, so deleting one changes no game."""

from django.contrib.auth.models import User
from django.db import models
from knox.models import AuthToken

from realms.models.games import MAX_ACTOR_LENGTH, Game
from realms.models.world import Realm
from realmwar.core.schema import MAX_NAME_LENGTH

DIGEST_LENGTH = 64


class Player(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="players")
    user = models.ForeignKey(User, models.CASCADE, related_name="players")
    captain = models.CharField(
        max_length=MAX_NAME_LENGTH,
        blank=True,
        help_text="Commands only the units with this captain. Blank for a ruler.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_realm_per_user_and_game")]

    def __str__(self) -> str:
        return f"{self.user} of {self.realm}"


class GameMaster(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="game_master_roles", db_index=False)
    game = models.ForeignKey(
        Game, models.CASCADE, null=True, blank=True, related_name="masters", help_text="None: may create games."
    )

    class Meta:
        verbose_name = "game master"
        constraints = [
            models.UniqueConstraint(fields=["user", "game"], name="one_mastership_per_game"),
            models.UniqueConstraint(fields=["user"], condition=models.Q(game=None), name="one_right_to_create"),
        ]

    def __str__(self) -> str:
        return f"{self.user}, master of {self.game or 'new games'}"


class OneTimeCode(models.Model):
    """A secret code that can be used once. Only its hash is stored."""

    digest = models.CharField(max_length=DIGEST_LENGTH, unique=True, editable=False)
    expires = models.DateTimeField()

    class Meta:
        abstract = True


class Invitation(OneTimeCode):
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="invitations")
    captain = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="Blank invites a ruler.")
    author = models.CharField(max_length=MAX_ACTOR_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"invitation to {self.realm}"


class SignInLink(OneTimeCode):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"sign-in link of {self.user}"


class AdminLink(OneTimeCode):
    """Signs a staff user in to the admin. A `SignInLink` issues an API token instead, and never an admin session."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"admin link of {self.user}"


class SessionToken(models.Model):
    """Marks an API token as issued by a sign-in, so that a password change revokes it."""

    token = models.OneToOneField(AuthToken, models.CASCADE, primary_key=True, related_name="session")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"session of {self.token.user}"
