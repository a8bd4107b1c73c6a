"""Stance orders. Each applies to one turn, and changes the world only when that turn is stored."""

from django.db import models

from realms.models.games import Game
from realms.models.world import Realm, Unit
from realmwar.state.units import Stance


class BaseStanceOrder(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    turn = models.PositiveIntegerField()
    stance = models.SmallIntegerField(choices=Stance.get_choices())

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["game", "turn"])]

    def __str__(self) -> str:
        return f"{Stance(self.stance).label} from turn {self.turn}"


class StanceOrder(BaseStanceOrder):
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="stance_orders", db_index=False)

    class Meta(BaseStanceOrder.Meta):
        constraints = [models.UniqueConstraint(fields=["unit", "turn"], name="one_stance_per_unit_and_turn")]


class UnitCapOrder(BaseStanceOrder):
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="cap_orders", db_index=False)

    class Meta(BaseStanceOrder.Meta):
        constraints = [models.UniqueConstraint(fields=["unit", "turn"], name="one_cap_per_unit_and_turn")]


class RealmCapOrder(BaseStanceOrder):
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="cap_orders", db_index=False)

    class Meta(BaseStanceOrder.Meta):
        constraints = [models.UniqueConstraint(fields=["realm", "turn"], name="one_cap_per_realm_and_turn")]
