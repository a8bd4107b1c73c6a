"""Stored battle reports and battle plans."""

from typing import ClassVar, Self, TypeVar

from django.db import models

from realms.models import Game, Realm
from realmwar.battles.reports.document import BattleReportReader, ReportViewer, format_battle_key
from realmwar.core.schema import MAX_KEY_LENGTH
from realmwar.diplomacy.relations import Relation, Side

ModelT = TypeVar("ModelT", bound=models.Model)


class NotUndoneManager(models.Manager[ModelT]):
    def get_queryset(self) -> models.QuerySet[ModelT]:
        return super().get_queryset().filter(undone_by=0)


class UndoableModel(models.Model):
    """A result that a rollback marks as undone. `objects` and related managers then exclude it, but joins do not."""

    undone_by = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="The number of the rollback that undid it, or 0."
    )

    objects: ClassVar[NotUndoneManager[Self]] = NotUndoneManager()
    with_undone: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Battle(UndoableModel):
    game = models.ForeignKey(Game, models.CASCADE, related_name="battles", db_index=False)
    turn = models.PositiveIntegerField()
    region = models.CharField(max_length=MAX_KEY_LENGTH, help_text="A key, because a report outlives its region.")
    number = models.PositiveIntegerField(help_text="Its sequence number in the region and turn, from 1.")
    winner = models.SmallIntegerField(choices=Side.get_choices())
    relation = models.SmallIntegerField(
        choices=Relation.get_choices(),
        default=Relation.NEUTRAL.value,
        db_default=Relation.NEUTRAL.value,
        help_text="Between the two leaders, when they fought.",
    )
    report = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "undone_by", "turn", "region", "number"], name="one_battle_per_key")
        ]
        indexes = [models.Index(fields=["game", "undone_by", "relation", "turn"])]

    def __str__(self) -> str:
        return format_battle_key(self.turn, self.region, self.number)

    def load_report(self, viewer: ReportViewer | None = None) -> BattleReportReader:
        return BattleReportReader(bytes(self.report), self.turn, self.number, viewer)


class BattleReportAccess(models.Model):
    """A realm that may read a battle's report: it had troops there, or owned the region. Undone battles have none."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="witnesses")
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="+", db_index=False)
    side = models.SmallIntegerField(choices=Side.get_choices())

    class Meta:
        verbose_name_plural = "witnesses"
        constraints = [models.UniqueConstraint(fields=["realm", "battle"], name="one_witness_per_realm")]

    def __str__(self) -> str:
        return f"{self.realm} at {self.battle}"


class BasePlanModel(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    text = models.TextField(blank=True, help_text="The plan, as JSON.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.realm}'s plan {self.key}"


class StandingPlan(BasePlanModel):
    class Meta:
        constraints = [models.UniqueConstraint(fields=["realm", "key"], name="one_plan_per_key")]


class PlanOrder(BasePlanModel):
    """An order to store a plan or, if `text` is empty, to delete it."""

    turn = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["realm", "key", "turn"], name="one_plan_per_key_and_turn")]
