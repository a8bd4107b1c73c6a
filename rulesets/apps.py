from django.apps import AppConfig


class RulesetsConfig(AppConfig):
    name = "rulesets"
    # Databases record this app's released migrations under this label.
    label = "web"
    verbose_name = "Rulesets"
