"""Rollback records, and the data that a rollback needs beyond the snapshots."""

from django.contrib.auth.models import User
from django.db import models

from realms.models import Game
from realms.models.games import MAX_ACTOR_LENGTH
from realmwar.core.schema import MAX_KEY_LENGTH, MAX_NAME_LENGTH


class Rollback(models.Model):
    """A rollback. With the turns and battles whose `undone_by` is its `number`, it holds everything that it undid."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="rollbacks", db_index=False)
    number = models.PositiveIntegerField(help_text="Its sequence number in the game.")
    from_turn = models.PositiveIntegerField(help_text="The turn that was open before.")
    to_turn = models.PositiveIntegerField(help_text="The turn that it reopened.")
    actor = models.CharField(max_length=MAX_ACTOR_LENGTH, blank=True)
    reason = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    world = models.BinaryField(help_text="The serialized world before the rollback.")
    rows = models.BinaryField(help_text="The orders and reports that it removed, packed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_rollback_per_number")]

    def __str__(self) -> str:
        return f"rollback of {self.game.key} to turn {self.to_turn}"


class RemovedRealm(models.Model):
    """The rows deleted with a realm that a game master removed. They are kept while a rollback can restore it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="removed_realms")
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    former_id = models.PositiveBigIntegerField(help_text="Used in event audiences, and never reassigned.")
    turn = models.PositiveIntegerField(help_text="The turn that was open when it was removed.")
    rows = models.BinaryField(help_text="Its treaties, invitations and battle report access, packed.")

    def __str__(self) -> str:
        return f"{self.key}, removed in turn {self.turn}"


class FormerPlayer(models.Model):
    """A player of a removed realm. It is a separate row so that deleting the user deletes it."""

    realm = models.ForeignKey(RemovedRealm, models.CASCADE, related_name="players")
    user = models.ForeignKey(User, models.CASCADE, related_name="former_players")
    captain = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"{self.user} of {self.realm}"
