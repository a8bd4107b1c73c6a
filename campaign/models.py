"""A campaign's state, orders and reports. State fields have the names of their columns in `realmwar.campaign`."""

from django.db import models

from realms.models import Game, Realm, Region, Unit
from realmwar.campaign.reports.turn_report import TurnReportData
from realmwar.campaign.state import Fallback, SpyTask
from realmwar.core.schema import MAX_KEY_LENGTH, MAX_NAME_LENGTH
from realmwar.core.serialization import deserialize_value


class CampaignProgress(models.Model):
    """Exists only if the game has campaign state, so that loading other games skips the campaign tables."""

    game = models.OneToOneField(Game, models.CASCADE, related_name="campaign_progress")
    turns_played = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.game} after {self.turns_played} turns"


class BaseCombatOrder(models.Model):
    risk = models.PositiveSmallIntegerField()
    fallback = models.SmallIntegerField(choices=Fallback.get_choices())

    class Meta:
        abstract = True


class Commander(BaseCombatOrder):
    game = models.ForeignKey(Game, models.CASCADE, related_name="commanders", db_index=False)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="commanders")
    region = models.ForeignKey(Region, models.CASCADE, related_name="commanders")
    skill = models.PositiveSmallIntegerField()
    reputation = models.FloatField(null=True, blank=True)
    activity = models.PositiveSmallIntegerField()
    loyalty = models.PositiveSmallIntegerField()
    popularity = models.PositiveSmallIntegerField()
    health = models.PositiveSmallIntegerField()
    seniority = models.PositiveIntegerField()
    laid_up_turns = models.PositiveIntegerField()
    term_turns = models.PositiveIntegerField()
    stores = models.PositiveBigIntegerField()
    destination = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    path = models.TextField(blank=True)
    underway = models.PositiveBigIntegerField()
    takes_over = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_commander_per_key")]

    def __str__(self) -> str:
        return self.name or self.key


class Follower(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="followers")
    unit = models.OneToOneField(Unit, models.CASCADE, related_name="follower")
    commander = models.ForeignKey(Commander, models.CASCADE, related_name="followers")

    def __str__(self) -> str:
        return f"{self.unit} with {self.commander}"


class RealmRegionModel(models.Model):
    """An entity that belongs to a realm and is located in a region."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="+")
    region = models.ForeignKey(Region, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of {self.realm} at {self.region}"


class Garrison(RealmRegionModel, BaseCombatOrder):
    pass


class SpyNetwork(RealmRegionModel):
    task = models.SmallIntegerField(choices=SpyTask.get_choices())


class Levy(RealmRegionModel):
    type = models.CharField(max_length=MAX_KEY_LENGTH)
    men = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "levies"


class CampaignOrder(models.Model):
    """An order for `turn`. It refers to entities by key, so it survives their removal, which the turn then reports."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="campaign_orders", db_index=False)
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="campaign_orders", db_index=False)
    turn = models.PositiveIntegerField()
    kind = models.CharField(max_length=16)
    subject = models.CharField(max_length=2 * MAX_KEY_LENGTH + 1, blank=True)
    details = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["realm", "turn", "kind", "subject"], name="one_order_per_subject")
        ]
        indexes = [models.Index(fields=["game", "turn"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject} in turn {self.turn}"


class TurnReport(models.Model):
    """The reports of all realms for one turn. `chronicle` holds a serialized `TurnReportData`."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="turn_reports", db_index=False)
    turn = models.PositiveIntegerField()
    chronicle = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "turn"], name="one_report_per_turn")]

    def __str__(self) -> str:
        return f"report of turn {self.turn}"

    def load_data(self) -> TurnReportData:
        return deserialize_value(TurnReportData, bytes(self.chronicle))
