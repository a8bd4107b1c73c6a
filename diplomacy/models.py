"""Current relations, and the declarations and offers that will change them."""

from django.db import models

from realms.models import Game, Realm
from realmwar.diplomacy.relations import Relation


class RealmRelation(models.Model):
    """The relation of a pair of realms that is not neutral. `one` has the lower id."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="relations")
    one = models.ForeignKey(Realm, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Realm, models.CASCADE, related_name="+")
    relation = models.SmallIntegerField(choices=Relation.get_choices())

    class Meta:
        verbose_name = "relation"
        constraints = [
            models.UniqueConstraint(fields=["one", "other"], name="one_relation_per_pair"),
            models.CheckConstraint(condition=models.Q(one__lt=models.F("other")), name="pair_in_order"),
        ]

    def __str__(self) -> str:
        return f"{self.one} and {self.other}: {Relation(self.relation).label}"


class Treaty(models.Model):
    """A declaration, which lowers a relation, or an offer to raise one."""

    class State(models.TextChoices):
        DECLARED = "declared"
        OFFERED = "offered"
        ACCEPTED = "accepted"
        WITHDRAWN = "withdrawn"
        OVERTAKEN = "overtaken", "Overtaken by a later change"

    game = models.ForeignKey(Game, models.CASCADE, related_name="treaties", db_index=False)
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="+")
    other = models.ForeignKey(Realm, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField(default=1, help_text="Its sequence number from this realm to the other.")
    relation = models.SmallIntegerField(choices=Relation.get_choices())
    state = models.CharField(max_length=16, choices=State)
    turn = models.PositiveIntegerField(help_text="The turn that was open when it was made.")
    effective_turn = models.PositiveIntegerField(null=True, blank=True, help_text="Only if declared or accepted.")
    last_turn = models.PositiveIntegerField(null=True, blank=True, help_text="The last turn to accept an offer.")

    class Meta:
        verbose_name_plural = "treaties"
        indexes = [models.Index(fields=["game", "effective_turn"])]

    def __str__(self) -> str:
        return f"{self.realm} to {self.other}: {Relation(self.relation).label}, {self.state}"

    @property
    def key(self) -> str:
        """The public identifier. Gaps in `id` would reveal other realms' secret offers."""
        return f"{self.realm.key}.{self.other.key}.{self.number}"
