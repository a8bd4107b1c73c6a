"""Which games are due for a turn, and which realms are not ready."""

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Player
from accounts.queries import filter_authorized_invitations
from campaign.models import CampaignOrder
from realms.models import Game, Realm, Region, Unit
from turns.models import Readiness, Schedule


def find_schedule(game_id: int) -> Schedule | None:
    return Schedule.objects.filter(game=game_id).first()


def get_schedule_or_default(game: Game) -> Schedule:
    """Return the schedule of `game`, or an unsaved one with no deadlines."""
    return find_schedule(game.pk) or Schedule(game=game)


def build_computer_run_condition() -> Q:
    """A filter for realms that the computer runs in the open turn: the last pending order overrides `computer`."""
    orders = CampaignOrder.objects.filter(realm=OuterRef("pk"), kind="stand_in", turn__gt=F("game__resolved_turn"))
    ordered_value = ExpressionWrapper(Q(details__computer=True), BooleanField())
    last_value = Subquery(orders.order_by("-turn").values_list(ordered_value)[:1])
    return Q(Coalesce(last_value, "computer", output_field=BooleanField()))


def filter_unready_realms() -> QuerySet[Realm]:
    """Realms with men or a region that are run by a person and not ready, or that have an invitation for a ruler.

    In a game with rulers, only a ruler counts as such a person.
    """
    rulers = Player.objects.filter(captain="")
    has_player = Exists(rulers.filter(realm=OuterRef("pk"))) | ~Exists(rulers.filter(game=OuterRef("game")))
    is_invited = Exists(
        filter_authorized_invitations().filter(realm=OuterRef("pk"), captain="", expires__gt=timezone.now())
    )
    troops = Unit.objects.filter(realm=OuterRef("pk"), men__gt=0)
    is_alive = Exists(troops) | Exists(Region.objects.filter(owner=OuterRef("pk")))
    is_awaited = has_player & ~build_computer_run_condition() & Q(readiness=None)
    return Realm.objects.filter(is_awaited | is_invited, is_alive)


def is_turn_due(game: Game, schedule: Schedule) -> bool:
    """Whether `schedule` is in `filter_due_schedules()`. It runs that query only for `when_ready` schedules."""
    if schedule.deadline and schedule.deadline <= timezone.now():
        return not game.is_sealed
    return schedule.when_ready and filter_due_schedules().filter(game=game).exists()


def filter_due_schedules() -> QuerySet[Schedule]:
    """Return unpaused schedules of games with no sealed turn, whose deadline has passed or whose realms are ready."""
    all_ready = (
        Q(when_ready=True)
        & Exists(Readiness.objects.filter(game=OuterRef("game")))
        & ~Exists(filter_unready_realms().filter(game=OuterRef("game")))
    )
    active_schedules = Schedule.objects.filter(paused=False, game__open_turn=F("game__resolved_turn") + 1)
    return active_schedules.filter(Q(deadline__lte=timezone.now()) | all_ready)
