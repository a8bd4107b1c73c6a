"""The public names of the OpenAPI schema's components, which generated clients depend on."""

import json
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured

COMPONENT_NAMES = {
    "AppointOrder": "Appoint",
    "AssumedForce": "SupposedForce",
    "AssumedRelation": "SupposedRelation",
    "AssumedUnit": "SupposedUnit",
    "BattleSideOdds": "Prospect",
    "CombatPolicyOrder": "Combat",
    "ConfrontationPreview": "ForeseenConfrontation",
    "DisbandOrder": "Disband",
    "DismissOrder": "Dismiss",
    "ExplicitOrder": "GivenOrder",
    "InvitationAcceptance": "Joined",
    "JoinRequest": "Newcomer",
    "MarchOrder": "March",
    "OddsSimulation": "OddsStudy",
    "OneTimeCodeRequest": "Code",
    "OrderReceipt": "Ordered",
    "OrderSheetReceipt": "OrdersTaken",
    "OrderSheetRequest": "OrderSheet",
    "PathStep": "Step",
    "PreviewAssumptions": "Suppositions",
    "ProposedRelation": "RelationTrial",
    "ProposedStance": "StanceTrial",
    "RankOrder": "Rank",
    "RecruitOrder": "Recruit",
    "RegionForces": "Presence",
    "RegionForecast": "Outlook",
    "ReportUnit": "Fighter",
    "SideChoice": "Choice",
    "SidesSimulation": "SidesStudy",
    "SimulationRequest": "StudyRequest",
    "SpyOrder": "Spy",
    "SyncReceipt": "Synced",
    "TurnGuardedRequest": "Stamped",
    "TurnSimulation": "TurnStudy",
    "ValidationIssue": "InputProblem",
    "VisibleUnit": "SeenUnit",
    "WorldPatchRequest": "WorldPatch",
}
"""By class name without its `Dict` or `Schema` suffix. A class that is not listed is published under that name."""


def get_component_name(class_name: str) -> str:
    base_name = re.sub("(Dict|Schema)?(Page)?$", "", class_name)
    return COMPONENT_NAMES.get(base_name, base_name) + ("Page" if class_name.endswith("Page") else "")


def rename_components(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A drf-spectacular postprocessing hook that replaces class names with public names."""
    components = {}
    for class_name, schema in result["components"]["schemas"].items():
        if (name := get_component_name(class_name)) in components:
            raise ImproperlyConfigured(f"{class_name} and another class have the same component name, {name}")
        components[name] = schema | {"title": name}
    result["components"]["schemas"] = dict(sorted(components.items()))
    # `default` converts drf-spectacular's lazily translated strings.
    text = json.dumps(result, default=str)
    return dict(json.loads(re.sub(r"(?<=#/components/schemas/)\w+", lambda name: get_component_name(name[0]), text)))
