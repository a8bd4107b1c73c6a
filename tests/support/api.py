"""An in-process API client that validates every response against the OpenAPI schema."""

import json
import re
from functools import cache

import jsonschema_rs
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from accounts.actions.users import add_game_master, add_player, create_token, get_or_create_user

API_ROOT = "/api/v1/"


@cache
def get_openapi_schema():
    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))


@cache
def get_openapi_operations():
    """Return (method, path, OpenAPI operation) by operation id."""
    return {
        operation["operationId"]: (method.upper(), path, operation)
        for path, methods in get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
    }


@cache
def _find_operations(method, path):
    return [
        operation
        for operation_method, pattern, operation in get_openapi_operations().values()
        if operation_method == method and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path)
    ]


def _validate_response(operation, response):
    status = "4XX" if 400 <= response.status_code < 500 else str(response.status_code)
    schema = operation["responses"][status]["content"]["application/json"]["schema"]
    _build_validator(json.dumps(schema)).validate(response.json())


@cache
def _build_validator(schema_json):
    # Stricter than the published schema: an undeclared field is an error too.
    components = {
        name: {"additionalProperties": False} | schema
        for name, schema in get_openapi_schema()["components"]["schemas"].items()
    }
    return jsonschema_rs.validator_for(json.loads(schema_json) | {"components": {"schemas": components}})


@cache
def _get_django_client():
    """Return a shared client, because each new one scans the static files."""
    return Client()


class ApiClient:
    """Paths are relative to /api/v1/. A request asserts `status`, by default any 2xx, and returns the parsed body."""

    def __init__(self, token=None, **headers):
        self.token, self.headers = token, headers | ({"Authorization": f"Bearer {token}"} if token else {})

    def with_realm(self, realm):
        return ApiClient(self.token, **{"Realmwar-Realm": realm})

    def send_request(self, method, path, body=None, **headers):
        """Return the response without asserting success. A `body` of bytes is sent unchanged."""
        content = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body)
        url = path if path.startswith(("/", "http")) else API_ROOT + path
        response = _get_django_client().generic(
            method, url, content, "application/json", headers=self.headers | headers
        )
        assert response.status_code < 500, response.content
        if response.status_code != 204:
            for operation in _find_operations(method, response.wsgi_request.path):
                _validate_response(operation, response)
        return response

    def request_json(self, method, path, body=None, status=None, **headers):
        response = self.send_request(method, path, body, **headers)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, **options):
        return self.request_json("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request_json("POST", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.request_json("PATCH", path, body, **options)

    def put(self, path, body=None, **options):
        return self.request_json("PUT", path, body, **options)

    def delete(self, path, **options):
        return self.request_json("DELETE", path, **options)

    def get_all_results(self, path):
        """Return the concatenated results of every page."""
        page = self.get(path)
        return page["results"] + (self.get_all_results(page["next"]) if page["next"] else [])


def create_player_client(game, realm, captain="", username=None):
    user = get_or_create_user(username or f"{game.key}-{realm}-{captain or 'ruler'}")
    add_player(game.realms.get(key=realm), user, captain)
    return ApiClient(create_token(user)[1])


def create_master_client(game=None, username="master"):
    """Return a client of a game master of `game` or, without one, of a user who may create games."""
    user = get_or_create_user(username)
    add_game_master(user, game)
    return ApiClient(create_token(user)[1])
