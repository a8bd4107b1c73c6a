"""Editing and publishing drafts. An admin has one draft per game, which stores only the values that they changed."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User

from common.field_labels import FieldPath
from realms.actions.locking import lock_game
from realms.models import Game, RulesetVersion
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue
from realmwar.turns.ruleset import parse_stored_ruleset
from rulesets.changes import (
    RulesetChange,
    RulesetTree,
    apply_changes,
    deserialize_changes,
    get_value_at_path,
    merge_change,
    rebase_changes,
    ruleset_to_tree,
    serialize_changes,
    tree_to_ruleset,
)
from rulesets.conflicts import describe_last_publications
from rulesets.models import Draft
from turns.actions.games import publish_ruleset, validate_ruleset_references


def build_version_tree(version: RulesetVersion) -> RulesetTree:
    return ruleset_to_tree(parse_stored_ruleset(version.text))


@dataclass(frozen=True)
class DraftState:
    """An admin's `changes` on top of `version`, the latest published one, whose values are `published_tree`."""

    version: RulesetVersion
    published_tree: RulesetTree
    changes: list[RulesetChange]

    @cached_property
    def tree(self) -> RulesetTree:
        return apply_changes(self.published_tree, self.changes)

    @cached_property
    def issues(self) -> list[ValidationIssue]:
        """The validation issues of `tree`. A later publication can make changes invalid that were valid when saved."""
        try:
            tree_to_ruleset(self.tree)
        except ValidationError as error:
            return error.issues
        return []

    @property
    def fingerprint(self) -> str:
        return compute_draft_fingerprint(self.version.number, self.changes)

    @cached_property
    def changes_with_conflicts(self) -> list[tuple[RulesetChange, str]]:
        """Each change rebased on `version`, with a description of its conflict with a later publication, or ""."""
        stale_paths = [
            change.path
            for change in self.changes
            if get_value_at_path(self.published_tree, change.path) != change.old_value
        ]
        publications = describe_last_publications(self.version, stale_paths)
        return [
            (rebased_change, self._describe_conflict(change, publications.get(change.path, "")))
            for change, rebased_change in zip(
                self.changes, rebase_changes(self.changes, self.published_tree), strict=True
            )
        ]

    @property
    def conflicts(self) -> list[tuple[RulesetChange, str]]:
        return [(change, conflict) for change, conflict in self.changes_with_conflicts if conflict]

    def _describe_conflict(self, change: RulesetChange, publication: str) -> str:
        if get_value_at_path(self.tree, change.path) != change.new_value:
            return "What this belongs to has been removed, so it will have no effect."
        if get_value_at_path(self.published_tree, change.path) != change.old_value:
            return f"It was “{change.old_text}” when you changed it. {publication} Publishing replaces the newer value."
        return ""


def compute_draft_fingerprint(version_number: int, changes: list[RulesetChange]) -> str:
    """Hash a draft's `changes` and base version, to detect that either has changed since a page was rendered."""
    return hashlib.sha256(f"{version_number} {serialize_changes(changes)}".encode()).hexdigest()


def load_draft(game: Game, author: User) -> DraftState:
    """Load the draft of `author`, which may be empty, without the changes that the latest version already contains."""
    version, draft = get_latest_ruleset_version(game), game.drafts.filter(author=author).first()
    published_tree = build_version_tree(version)
    stored_changes = deserialize_changes(draft.changes) if draft else []
    changes = [
        change for change in stored_changes if get_value_at_path(published_tree, change.path) != change.new_value
    ]
    return DraftState(version, published_tree, changes)


def edit_draft(game: Game, author: User, edits: Mapping[FieldPath, Any]) -> DraftState:
    """Set each path of `edits` to its value in the draft of `author`. None removes the value.

    Raises `ValidationError` if the edits add a validation issue. Existing issues are tolerated, so that an invalid
    draft can be repaired in several steps.
    """
    with lock_game(game.pk):
        old_draft = load_draft(game, author)
        new_draft = _apply_edits(old_draft, edits)
        if new_issues := [issue for issue in new_draft.issues if issue not in old_draft.issues]:
            raise ValidationError(new_issues)
        if not new_draft.issues:
            ruleset = tree_to_ruleset(new_draft.tree)
            if None in edits.values():
                validate_ruleset_references(game, ruleset)
            # Store the values as the schema parsed them, not as the text that was submitted.
            validated_tree = ruleset_to_tree(ruleset)
            new_draft = _apply_edits(old_draft, {path: get_value_at_path(validated_tree, path) for path in edits})
        _store_changes(game, author, new_draft.changes)
        return new_draft


def discard_draft_changes(game: Game, author: User, change_name: str | None = None) -> None:
    """Discard the change whose dotted path is `change_name`, or every change if that is None."""
    with lock_game(game.pk):
        changes = load_draft(game, author).changes
        _store_changes(game, author, [change for change in changes if change_name not in (None, change.name)])


def publish_draft(game: Game, author: User, expected_fingerprint: str, note: str) -> RulesetVersion:
    """Publish and delete the draft of `author`.

    Raises `ConflictError` if the draft is empty or its fingerprint is not `expected_fingerprint`.
    """
    with lock_game(game.pk):
        draft = load_draft(game, author)
        if not draft.changes:
            raise ConflictError("your draft holds no changes; it may have been published already", "empty_draft")
        if expected_fingerprint != draft.fingerprint:
            message = "your draft or the published rules changed after you opened the page; look again, then publish"
            raise ConflictError(message, "stale_ruleset")
        version = publish_ruleset(game, tree_to_ruleset(draft.tree), author.username, note, draft.version.number)
        _store_changes(game, author, [])
        return version


def _apply_edits(draft: DraftState, edits: Mapping[FieldPath, Any]) -> DraftState:
    changes = draft.changes
    for path, value in edits.items():
        changes = merge_change(changes, draft.published_tree, path, value)
    return DraftState(draft.version, draft.published_tree, changes)


def _store_changes(game: Game, author: User, changes: list[RulesetChange]) -> None:
    if changes:
        Draft.objects.update_or_create(game=game, author=author, defaults={"changes": serialize_changes(changes)})
    else:
        game.drafts.filter(author=author).delete()
