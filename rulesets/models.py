"""Drafts of a ruleset, and trials of those drafts on real turns."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models

from common.models import LeasedModel
from realms.models import Game

CHANGES_FORMAT_VERSION = 1


class Draft(models.Model):
    """One admin's unpublished changes to a game's ruleset. They apply to whichever version is the latest."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="drafts", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    format = models.PositiveSmallIntegerField(default=CHANGES_FORMAT_VERSION)
    changes = models.TextField(help_text="As JSON: the path, old value and new value of each change.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "author"], name="one_draft_per_game_and_author")]

    def __str__(self) -> str:
        return f"{self.author}'s draft for {self.game}"


class Trial(LeasedModel):
    """A run of a draft's changes on some turns. Only an admin's latest trial in each game is kept."""

    MAX_ATTEMPTS = 5

    game = models.ForeignKey(Game, models.CASCADE, related_name="trials")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    format = models.PositiveSmallIntegerField(default=CHANGES_FORMAT_VERSION)
    version = models.PositiveIntegerField(help_text="The ruleset version that the changes apply to.")
    changes = models.TextField()
    changes_alone = models.BooleanField(help_text="Whether the changes apply to each past turn's own ruleset.")
    turns = models.JSONField(help_text="The turn numbers to run; 0 means the open turn.")
    summaries = models.JSONField(default=list, help_text="One summary per completed turn.")
    error = models.TextField(blank=True)
    updated = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.author}'s trial in {self.game}"

    @classmethod
    def get_lease_duration(cls, attempt_number: int) -> timedelta:
        """The lease covers one turn of the trial. It grows with each attempt, so that a slow turn completes."""
        return timedelta(minutes=attempt_number)

    @property
    def is_running(self) -> bool:
        return not self.error and len(self.summaries) < len(self.turns)


class TrialDifference(models.Model):
    """A region whose battles in one turn differ under a trial's changes."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="differences", db_index=False)
    turn = models.PositiveIntegerField()
    kind = models.SmallIntegerField()
    details = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["trial", "kind", "turn"])]

    def __str__(self) -> str:
        return f"{self.details['region']} in turn {self.turn}"
