"""The names in the OpenAPI schema that generated clients depend on."""

from drf_spectacular.generators import SchemaGenerator
from pydantic import TypeAdapter

from common.api.openapi import ViewSetSchema
from tests.support.api import get_openapi_schema

RELEASED_COMPONENT_NAMES = """
Account Appoint Army ArmyPlan Balance BattleReport BattleSummary BattleSummaryPage Battlefield Block CampaignState
CappedRealm Choice Code Combat Commander CommanderEntry CommanderEntryPatch CommanderPage Confrontation
ConfrontationOdds Credentials Disband Dismiss Draft DraftRequest DrawnFeature Error Event EventPage ExportSource Feature
FieldSize Fighter Force ForeseenConfrontation Formation Frame Game GamePage GarrisonEntry GarrisonEntryPatch GivenOrder
InputProblem Invitation InvitationPage InvitationRequest Job Joined KeyedUnitChange LevyEntry LevyEntryPatch Link March
Money NewGame NewInvitation NewRollback NewToken NewTreaty NewTurn Newcomer Odds OddsStudy OrderSheet Ordered
OrdersTaken Outlook PasswordChange PendingAgreement PendingCampaignOrder PendingDeclaration PendingOffer PendingOrder
PendingOrderPage PendingPlan PendingPlanDeletion PendingRealmCap PendingUnitOrder PlanChange PlanEntry PlanEntryPatch
Player PlayerPage Presence PresencePage Preview PreviewRequest Prospect Province ProvincePage Rank Readiness
ReadinessChange Realm RealmAffairs RealmCapLock RealmChange RealmEntry RealmEntryPatch RealmPage Reason Recruit Recruits
Region RegionEntry RegionEntryPatch RegionPage RegionPreview RegionSides Relation RelationEntry RelationEntryPatch
RelationPage RelationTrial Replay ReportEntry Rollback RollbackPage Route RouteEntry RouteEntryPatch RoutePage Rules
Schedule ScheduleChange SeenUnit SidesStudy Spy SpyEntry SpyEntryPatch Stamped StanceTrial StandingGarrison StandingLevy
StandingSpies Step StoredPlan StoredPlanPage Strength Strengths StudyRequest SupposedForce SupposedRelation SupposedUnit
Suppositions Synced TableCell TimelineEntry Token TokenPage TokenRequest Treaty TreatyPage Turn TurnPage TurnReport
TurnStudy Unit UnitCapLock UnitChange UnitChanges UnitEntry UnitEntryPatch UnitOutcome UnitPage UnitPlan WorldFile
WorldPatch
"""


def test_every_released_component_name_is_still_published():
    """A renamed class needs an entry in `config.api_schema.COMPONENT_NAMES`."""
    assert set(RELEASED_COMPONENT_NAMES.split()) - get_openapi_schema()["components"]["schemas"].keys() == set()


def test_no_two_request_or_response_classes_share_a_name(monkeypatch):
    """The generator would silently publish one for both."""
    resolve_serializer, classes = ViewSetSchema.resolve_serializer, set()

    def record_and_resolve(self, serializer, *arguments):
        classes.add(serializer)
        return resolve_serializer(self, serializer, *arguments)

    monkeypatch.setattr(ViewSetSchema, "resolve_serializer", record_and_resolve)
    SchemaGenerator().get_schema(public=True)
    definitions = TypeAdapter(tuple[*classes]).json_schema(mode="serialization")["$defs"]
    assert len(definitions) > 100
    assert [name for name in definitions if "__" in name] == []
