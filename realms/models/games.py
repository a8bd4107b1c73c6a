"""Games and their ruleset versions."""

from django.db import models

from realmwar.core.schema import MAX_KEY_LENGTH, MAX_NAME_LENGTH

MAX_ACTOR_LENGTH = 150


class Game(models.Model):
    """Orders, edits, sealing and storing all lock this row."""

    key = models.CharField(max_length=MAX_KEY_LENGTH, unique=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    secret = models.BinaryField(max_length=32)
    open_turn = models.PositiveIntegerField(default=1, help_text="The turn that new orders apply to.")
    resolved_turn = models.PositiveIntegerField(default=0, help_text="The last turn whose results are stored.")
    last_event = models.PositiveBigIntegerField(default=0)
    last_public_event = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or self.key

    @property
    def is_sealed(self) -> bool:
        """Whether a turn has been sealed and not yet stored."""
        return self.open_turn > self.resolved_turn + 1


class RulesetVersion(models.Model):
    """An immutable ruleset. The latest version applies from the next turn to be sealed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="rulesets", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(help_text="Every value, as JSON.")
    first_turn = models.PositiveIntegerField(help_text="The turn that was open when it was published.")
    author = models.CharField(max_length=MAX_ACTOR_LENGTH, blank=True)
    note = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_ruleset_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}"
