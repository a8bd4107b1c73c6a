"""The settings of the HTTP API."""

from corsheaders.defaults import default_headers

from config.environment import get_list, get_number
from realmwar.version import VERSION

REST_KNOX = {"TOKEN_TTL": None, "AUTH_HEADER_PREFIX": "Bearer"}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.BearerTokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.api.permissions.IsNotActingForRealm"],
    "DEFAULT_PARSER_CLASSES": ["common.api.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["common.api.renderers.ORJSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "common.api.pagination.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "common.api.openapi.ViewSetSchema",
    "EXCEPTION_HANDLER": "common.api.exceptions.handle_api_exception",
    "NUM_PROXIES": 0,  # Behind a proxy, a middleware has already set REMOTE_ADDR to the client's address.
}
SPECTACULAR_SETTINGS = {
    "TITLE": "realmwar",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. `realmwar player add` and `realmwar master add` give tokens.",
    "VERSION": VERSION,
    "OAS_VERSION": "3.1.0",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "PATH_CONVERTER_OVERRIDES": {"key": str, "number": int},
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": ["config.api_schema.rename_components"],
}

CORS_ALLOWED_ORIGINS = [origin.strip(" /") for origin in get_list("REALMWAR_CORS_ORIGINS")]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [*default_headers, "prefer", "realmwar-realm"]
CORS_EXPOSE_HEADERS = ["location", "preference-applied", "retry-after"]

RATES_PER_MINUTE = {
    "sign_in": get_number("REALMWAR_SIGN_IN_RATE", 20),
    "preview": get_number("REALMWAR_PREVIEW_RATE", 120),
    "study": get_number("REALMWAR_STUDY_RATE", 600),
}
"""Sign-ins are counted per IP address, previews per user and realm, and simulations per user. 0 is no limit."""

CELERY_TASK_ROUTES = {
    task: {"queue": "odds"} for task in ("turns.tasks.run_simulation_task", "rulesets.tasks.run_trial_task")
}
