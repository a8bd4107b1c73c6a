"""The URLs of a game's rules pages. They are included under a prefix that captures `game_id`."""

from common.admin.pages import build_admin_path
from rulesets.admin import drafts, editor, trials, versions

urlpatterns = [
    build_admin_path("", editor.edit_diplomacy_tables, "rules"),
    build_admin_path("search/", editor.search_rules, "rules_search"),
    build_admin_path("values/<str:section_name>/", editor.edit_rules_section, "rules_section"),
    build_admin_path("values/<str:section_name>/add/", editor.add_collection_member, "rules_add_member"),
    build_admin_path("values/<str:section_name>/remove/", editor.remove_collection_member, "rules_remove_member"),
    build_admin_path("draft/", drafts.show_draft, "rules_draft"),
    build_admin_path("draft/drop/", drafts.handle_discard_changes, "rules_discard"),
    build_admin_path("draft/publish/", drafts.handle_publish_draft, "rules_publish"),
    build_admin_path("draft/try/", trials.handle_start_trial, "rules_start_trial"),
    build_admin_path("trial/", trials.show_trial_results, "rules_trial"),
    build_admin_path("versions/", versions.list_ruleset_versions, "rules_versions"),
    build_admin_path("versions/compare/", versions.compare_ruleset_versions, "rules_compare"),
    build_admin_path("versions/go-back/", versions.revert_to_version, "rules_revert"),
]
