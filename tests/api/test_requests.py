"""Errors, size and rate limits, CORS, and the schema's pages."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from knox.models import AuthToken

from common.models import RateLimitCounter
from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import API_ROOT, ApiClient, create_master_client, create_player_client, get_openapi_operations

UNIT_PATH = f"{GAME_PATH}units/aldor1/"


@pytest.fixture
def ruler(create_test_game):
    return create_player_client(create_test_game(make_scenario_world()), "aldor")


def test_invalid_requests_get_the_same_error_fields_and_a_stable_code(ruler):
    cases = [
        ("PATCH", UNIT_PATH, b'{"stance": ', 400, "bad_json"),
        ("PATCH", UNIT_PATH, b"\xff\xfe\xfd", 400, "bad_json"),
        ("PATCH", UNIT_PATH, b"[" * 100_000, 400, "bad_json"),
        ("PATCH", UNIT_PATH, b'{"stance": "evasive", "stance": "normal"}', 400, "bad_json"),
        ("PATCH", UNIT_PATH, b" " * (2 * 2**20 + 1), 413, "too_large"),
        ("PATCH", UNIT_PATH, [], 400, "invalid"),
        ("PATCH", UNIT_PATH, {}, 400, "invalid"),
        ("PATCH", UNIT_PATH, {"men": 1000}, 400, "invalid"),
        ("PATCH", UNIT_PATH, {"captain": "a\0b"}, 400, "invalid"),
        ("PATCH", UNIT_PATH, {"\ud800": "\ud800"}, 400, "invalid"),
        ("PATCH", f"{GAME_PATH}units/", {"units": [{"key": "a", "stance": "normal"}] * 10_001}, 400, "invalid"),
        ("DELETE", UNIT_PATH, None, 405, "method_not_allowed"),
        ("GET", f"{GAME_PATH}units/a%00b/", None, 404, "not_found"),
        ("GET", f"{GAME_PATH}units", None, 404, "not_found"),
        ("GET", f"{GAME_PATH}units/?captain=%00", None, 400, "invalid"),
        ("GET", f"{GAME_PATH}units/?cursor=WyJcdTAwMDAiXQ", None, 400, "invalid"),
        ("GET", f"{GAME_PATH}units/?cursor=%C3%A9", None, 400, "invalid"),
        ("GET", f"{GAME_PATH}units/?regoin=ford", None, 400, "invalid"),
        ("GET", f"{GAME_PATH}units/?{'a=1&' * 2000}", None, 400, "invalid"),
        ("GET", f"{GAME_PATH}turns/{10**30}/", None, 404, "not_found"),
        ("GET", f"{GAME_PATH}battles/{10**30}-ford-1/", None, 404, "not_found"),
        ("POST", "sign-in/", {"username": "a", "password": "\0"}, 400, "invalid"),
        ("POST", "sign-in/", {"username": "a", "password": "\ud800"}, 400, "invalid"),
    ]
    for method, path, body, status, code in cases:
        error = ruler.request_json(method, path, body, status)
        assert (error["code"], set(error)) == (code, {"code", "message", "problems"}), path


def test_a_misspelt_stance_is_rejected_with_a_suggestion(ruler):
    (problem,) = ruler.patch(UNIT_PATH, {"stance": "agressive"}, status=400)["problems"]
    assert (problem["path"], problem["cause"]) == (["stance"], "unknown value 'agressive'; did you mean 'aggressive'?")


def test_a_missing_wrong_or_expired_token_is_a_401(ruler):
    for header in ("", "Bearer", "Bearer wrong", "Bearer é\0", f"Token {ruler.token}"):
        response = ApiClient().send_request("GET", UNIT_PATH, Authorization=header)
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    User.objects.update(is_active=False)
    ruler.get(UNIT_PATH, status=401)
    User.objects.update(is_active=True)
    AuthToken.objects.update(expiry=timezone.now() - timedelta(seconds=1))
    ruler.get(UNIT_PATH, status=401)


def test_cors_allows_only_the_configured_origins(ruler, settings):
    preflight_headers = {"Origin": "https://game.example", "Access-Control-Request-Method": "PATCH"}
    assert "Access-Control-Allow-Origin" not in ApiClient().send_request("OPTIONS", UNIT_PATH, **preflight_headers)
    settings.CORS_ALLOWED_ORIGINS = ["https://game.example"]
    response = ApiClient().send_request("OPTIONS", UNIT_PATH, **preflight_headers)
    assert response["Access-Control-Allow-Origin"] == "https://game.example"
    assert {"authorization", "realmwar-realm", "prefer"} <= set(response["Access-Control-Allow-Headers"].split(", "))
    assert "Access-Control-Allow-Origin" not in ApiClient().send_request("OPTIONS", "/admin/", **preflight_headers)


def test_the_schema_and_its_browser_need_no_token_and_no_other_host(db, client):
    assert client.get("/api/schema/?format=json").json()["openapi"] == "3.1.0"
    asset_urls = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/docs/").content.decode())
    assert asset_urls
    for asset_url in asset_urls:
        assert re.match("/[^/]", asset_url)
        assert client.get(asset_url).status_code == 200
    assert all(operation["summary"] for _, _, operation in get_openapi_operations().values())


def test_previews_simulations_and_sign_ins_are_rate_limited(ruler, settings):
    settings.RATES_PER_MINUTE = dict.fromkeys(settings.RATES_PER_MINUTE, 2)
    requests = [
        (ruler, f"{GAME_PATH}previews/", {"runs": 1}),
        (create_master_client(), "odds/", {"world": {}}),
        (ApiClient(), "sign-in/link/", {"code": "guess"}),
    ]
    for caller, path, body in requests:
        responses = [caller.send_request("POST", path, body) for _ in range(3)]
        assert [response.status_code == 429 for response in responses] == [False, False, True]
        assert 0 < int(responses[-1]["Retry-After"]) <= 60
        RateLimitCounter.objects.update(window_start=timezone.now() - timedelta(seconds=61))
        assert caller.send_request("POST", path, body).status_code != 429


def test_an_invalid_request_counts_against_the_rate_limit_of_simulations_only(ruler, settings):
    settings.RATES_PER_MINUTE = dict.fromkeys(settings.RATES_PER_MINUTE, 1)
    statuses = [
        [client.send_request("POST", path, b"{").status_code for _ in range(2)]
        for client, path in (
            (ruler, f"{GAME_PATH}previews/"),
            (ApiClient(), "sign-in/"),
            (create_master_client(), "odds/"),
        )
    ]
    assert statuses == [[400, 400], [400, 400], [400, 429]]


def test_errors_take_precedence_in_the_order_of_method_token_game_role_input_turn_and_object(ruler):
    ApiClient().delete(UNIT_PATH, status=405)
    ApiClient().patch("games/missing/world/", b"{", status=401)
    ruler.patch("games/missing/world/", b"{", status=404)
    ruler.patch(f"{GAME_PATH}world/", b"{", status=403)
    ruler.patch(f"{GAME_PATH}units/missing/", {"turn": 9}, status=400)
    ruler.patch(f"{GAME_PATH}units/missing/", {"turn": 9, "stance": "normal"}, status=409)
    ruler.patch(f"{GAME_PATH}units/missing/", {"turn": 1, "stance": "normal"}, status=404)


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"])
def test_a_body_is_parsed_as_json_whatever_its_content_type(ruler, client, content_type):
    headers = ruler.headers | {"Accept": "text/html"}
    response = client.patch(API_ROOT + UNIT_PATH, '{"stance": "evasive"}', content_type, headers=headers)
    assert (response.json()["stance"], response["Cache-Control"]) == ("evasive", "no-store")
