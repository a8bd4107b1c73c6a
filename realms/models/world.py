"""The current world. Each field has the name of its column in `realmwar.state`."""

from django.db import models

from realms.models.games import Game
from realmwar.core.schema import MAX_KEY_LENGTH, MAX_NAME_LENGTH
from realmwar.state.units import AVERAGE_SKILL, Stance


class KeyedModel(models.Model):
    """An entity whose `key` is unique in its game."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="%(class)ss")
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    meta = models.TextField(blank=True, help_text="The game's own data, as JSON.")

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_%(class)s_per_key")]

    def __str__(self) -> str:
        return self.name or self.key


class StanceCappedModel(KeyedModel):
    stance_cap = models.SmallIntegerField(choices=Stance.get_choices(), default=Stance.MURDEROUS.value)

    class Meta(KeyedModel.Meta):
        abstract = True


class Realm(StanceCappedModel):
    treasury = models.BigIntegerField(null=True, blank=True, help_text="Empty until the economy gives starting funds.")
    computer = models.BooleanField(default=False, db_default=False, help_text="Whether the computer runs it.")
    profile = models.CharField(max_length=MAX_KEY_LENGTH, blank=True, db_default="", default="")


class Region(KeyedModel):
    terrain = models.CharField(max_length=MAX_KEY_LENGTH)
    owner = models.ForeignKey(Realm, models.SET_NULL, null=True, blank=True, related_name="regions")
    walls = models.PositiveSmallIntegerField(default=0)
    x = models.FloatField(null=True, blank=True)
    y = models.FloatField(null=True, blank=True)
    features = models.TextField(blank=True, db_default="", default="", help_text="Its battlefield, as JSON.")
    revenue = models.PositiveIntegerField(null=True, blank=True, help_text="Empty for that of its terrain.")
    loyalty = models.PositiveSmallIntegerField(default=100, db_default=100)
    devastation = models.PositiveSmallIntegerField(default=0, db_default=0)
    tribal = models.BooleanField(default=False, db_default=False)
    sacked_turns = models.PositiveIntegerField(default=0, db_default=0)
    siege_turns = models.PositiveIntegerField(default=0, db_default=0)
    relief_failed = models.BooleanField(default=False, db_default=False)


class Route(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="routes")
    start = models.ForeignKey(Region, models.CASCADE, related_name="+")
    end = models.ForeignKey(Region, models.CASCADE, related_name="+")
    by_sea = models.BooleanField(default=False)
    points = models.PositiveIntegerField()
    attrition = models.PositiveSmallIntegerField(default=1, db_default=1)

    def __str__(self) -> str:
        return f"{self.start} to {self.end}"


class Unit(StanceCappedModel):
    realm = models.ForeignKey(Realm, models.CASCADE, related_name="units", db_index=False)
    region = models.ForeignKey(Region, models.CASCADE, related_name="units")
    type = models.CharField(max_length=MAX_KEY_LENGTH)
    men = models.PositiveIntegerField()
    stance = models.SmallIntegerField(choices=Stance.get_choices(), default=Stance.NORMAL.value)
    morale = models.PositiveSmallIntegerField()
    full_morale = models.PositiveSmallIntegerField()
    must_retreat = models.BooleanField(default=False)
    leader_skill = models.FloatField(default=AVERAGE_SKILL)
    overrides = models.JSONField(null=True, blank=True)
    captain = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    class Meta(StanceCappedModel.Meta):
        indexes = [models.Index(fields=["realm", "key"])]


class MasterCap(models.Model):
    """A stance cap that a game master set on a realm or unit. It limits rulers' cap orders; turns do not read it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="master_caps")
    realm = models.OneToOneField(Realm, models.CASCADE, null=True, related_name="master_cap")
    unit = models.OneToOneField(Unit, models.CASCADE, null=True, related_name="master_cap")
    stance = models.SmallIntegerField(choices=Stance.get_choices())

    def __str__(self) -> str:
        return f"{self.realm or self.unit} at most {Stance(self.stance).label}"
