"""Descriptions of the published values that a draft or a revert would replace."""

from collections.abc import Collection
from itertools import pairwise

from common.field_labels import FieldPath
from realms.models import RulesetVersion
from realmwar.turns.ruleset import parse_stored_ruleset
from rulesets.changes import RulesetChange, get_value_at_path, ruleset_to_tree


def describe_last_publications(latest_version: RulesetVersion, paths: Collection[FieldPath]) -> dict[FieldPath, str]:
    """For each of `paths` that a version up to `latest_version` changed, state who published its current value."""
    descriptions: dict[FieldPath, str] = {}
    if not paths:
        return descriptions
    versions = RulesetVersion.objects.filter(game=latest_version.game_id, number__lte=latest_version.number)
    history = (
        (version, ruleset_to_tree(parse_stored_ruleset(version.text))) for version in versions.order_by("-number")
    )
    for (version, tree), (_, previous_tree) in pairwise(history):
        for path in paths:
            change = RulesetChange(path, get_value_at_path(previous_tree, path), get_value_at_path(tree, path))
            if change.old_value != change.new_value and path not in descriptions:
                descriptions[path] = f"{version.author or 'An admin'} published “{change.new_text}” in {version}."
        if len(descriptions) == len(paths):
            break
    return descriptions
