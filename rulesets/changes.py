"""A ruleset as a tree of plain values, and the changes between two such trees."""

import copy
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from common.field_labels import FieldPath, format_field_label, format_input_value, format_path_title
from realmwar.core.schema import parse_schema
from realmwar.state.units import Stance
from realmwar.turns.ruleset import Ruleset

RulesetTree = dict[str, Any]
"""A ruleset's JSON data, with each row of the attack table as `{stance: bool}` so that cells change independently."""

ATTACK_TABLE_PATH = ("diplomacy", "attack")
SUPPORT_TABLE_PATH = ("diplomacy", "support")


class RulesetChange(NamedTuple):
    """The replacement of the value at `path`. None represents an absent value. It is stored as a JSON array."""

    path: FieldPath
    old_value: Any
    new_value: Any

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def label(self) -> str:
        if self.path[:2] == ATTACK_TABLE_PATH:
            return f"Attack table: {self.path[3]} units, at {self.path[2]}"
        if self.path[:2] == SUPPORT_TABLE_PATH:
            column_text = "its own attack" if self.path[3] == "own" else f"{self.path[3]} to the attacker"
            return f"Support table: {self.path[2]} to the defender, {column_text}"
        return format_path_title(self.path)

    @property
    def old_text(self) -> str:
        return self._format_value(self.old_value)

    @property
    def new_text(self) -> str:
        return self._format_value(self.new_value)

    def _format_value(self, value: Any) -> str:
        if isinstance(value, bool):
            return (("do not attack", "attack") if self.path[:2] == ATTACK_TABLE_PATH else ("no", "yes"))[value]
        if isinstance(value, dict):
            return ", ".join(f"{format_field_label(key)} {format_input_value(child)}" for key, child in value.items())
        return "none" if value is None else format_input_value(value)


def ruleset_to_tree(ruleset: Ruleset) -> RulesetTree:
    tree = ruleset.to_json_dict()
    attack_table = get_value_at_path(tree, ATTACK_TABLE_PATH)
    for relation, attacking_stances in attack_table.items():
        attack_table[relation] = {stance: stance in attacking_stances for stance in Stance.get_labels()}
    return tree


def tree_to_ruleset(tree: RulesetTree) -> Ruleset:
    """Validate `tree` as a ruleset. Raises `ValidationError`."""
    attack_table = {
        relation: [stance for stance, is_attacking in cells.items() if is_attacking]
        for relation, cells in get_value_at_path(tree, ATTACK_TABLE_PATH).items()
    }
    return parse_schema(Ruleset, tree | {"diplomacy": tree["diplomacy"] | {"attack": attack_table}})


def get_value_at_path(tree: Any, path: FieldPath) -> Any:
    """Return the value at `path` in `tree`, or None if there is none."""
    for key in path:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def diff_trees(old_tree: Any, new_tree: Any, path: FieldPath = ()) -> Iterator[RulesetChange]:
    """Yield the changes that turn `old_tree` into `new_tree`, with `path` as the prefix of their paths."""
    if isinstance(old_tree, dict) and isinstance(new_tree, dict):
        for key in old_tree | new_tree:
            yield from diff_trees(old_tree.get(key), new_tree.get(key), (*path, key))
    elif old_tree != new_tree:
        yield RulesetChange(path, old_tree, new_tree)


def apply_changes(tree: RulesetTree, changes: Iterable[RulesetChange]) -> RulesetTree:
    """Return a copy of `tree` with `changes` applied. A change whose parent mapping no longer exists is skipped."""
    tree = copy.deepcopy(tree)
    for path, _, new_value in changes:
        if isinstance(parent := get_value_at_path(tree, path[:-1]), dict):
            if new_value is None:
                parent.pop(path[-1], None)
            else:
                parent[path[-1]] = copy.deepcopy(new_value)
    return tree


def rebase_changes(changes: Iterable[RulesetChange], base_tree: RulesetTree) -> list[RulesetChange]:
    """Return `changes` with each `old_value` taken from `base_tree`."""
    return [change._replace(old_value=get_value_at_path(base_tree, change.path)) for change in changes]


def merge_change(
    changes: list[RulesetChange], published_tree: RulesetTree, path: FieldPath, value: Any
) -> list[RulesetChange]:
    """Return `changes` extended to set `path` to `value`.

    The edit is folded into an existing change of an ancestor of `path`, replaces the changes at or under `path`, and is
    dropped if it restores the value in `published_tree`. A path keeps the `old_value` of its first edit, so a conflict
    with a later publication remains detectable until the draft is published.
    """
    for change in changes:
        depth = len(change.path)
        if change.path == path[:depth] and change.new_value is not None and depth < len(path):
            value, path = apply_changes(change.new_value, [RulesetChange(path[depth:], None, value)]), change.path
    published_value = get_value_at_path(published_tree, path)
    old_value = next((change.old_value for change in changes if change.path == path), published_value)
    unrelated_changes = [change for change in changes if change.path[: len(path)] != path]
    if value == published_value:
        return unrelated_changes
    return [*unrelated_changes, RulesetChange(path, old_value, value)]


def serialize_changes(changes: Iterable[RulesetChange]) -> str:
    return json.dumps(list(changes))


def deserialize_changes(text: str) -> list[RulesetChange]:
    return [RulesetChange(tuple(path), old_value, new_value) for path, old_value, new_value in json.loads(text)]
