"""The admin pages of a game's rules: drafts, trials of a draft on real turns, and published versions."""

VIEW_RULES_PERMISSION = "realms.view_rulesetversion"
PUBLISH_RULES_PERMISSION = "realms.add_rulesetversion"
EDIT_RULES_PERMISSIONS = (VIEW_RULES_PERMISSION, PUBLISH_RULES_PERMISSION)
"""Editing or publishing a draft also requires the view permission, because its pages show the published rules."""
RUN_TRIAL_PERMISSIONS = (*EDIT_RULES_PERMISSIONS, "battles.view_battle", "realms.view_unit")
"""A trial's results show battles and the stances of units."""
