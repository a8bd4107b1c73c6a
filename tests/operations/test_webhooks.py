"""Webhook subscriptions, delivery order, retries and signatures."""

import json
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import standardwebhooks

from operations.actions import deliveries
from operations.actions.deliveries import create_missing_deliveries, deliver_next_batch
from operations.actions.webhooks import EVENT_KINDS, add_webhook
from operations.models import Delivery
from operations.queries import list_health_issues
from realmwar.core.errors import ValidationError
from tests.support.servers import wait_until

TURN_EVENT_KINDS = ["turn_sealed", "battle_fought", "turn_resolved"]


@pytest.fixture
def receiver():
    """A loopback server that responds with each of its `statuses`, then 204. It never responds at /slow."""

    class RecordingHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.requests.append((self.path, dict(self.headers), body))
            if self.path == "/slow":
                stop_event.wait()
                return
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.send_header("Location", f"{server.url}/elsewhere")
            self.end_headers()

        do_GET = do_POST  # noqa: N815

        def log_message(self, *_):
            pass

    def get_event_kinds(request_path="/"):
        return [json.loads(body)["type"] for path, _, body in server.requests if path == request_path]

    server, stop_event = ThreadingHTTPServer(("127.0.0.1", 0), RecordingHandler), threading.Event()
    server.url, server.requests, server.statuses = f"http://127.0.0.1:{server.server_port}", [], []
    server.get_event_kinds = get_event_kinds
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    stop_event.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("path", "expected_path"), [("/hook?key=1", "/hook?key=1"), ("?key=1", "/?key=1")])
def test_events_arrive_once_and_in_order(game, play_next_turn, receiver, monkeypatch, path, expected_path):
    monkeypatch.setattr(deliveries, "MAX_EVENTS_PER_BATCH", 2)
    webhook = add_webhook(receiver.url + path, game)
    play_next_turn(game)
    assert [deliver_next_batch(webhook.pk) for _ in range(3)] == [True, True, False]
    assert receiver.get_event_kinds(expected_path) == TURN_EVENT_KINDS
    assert [json.loads(body)["number"] for _, _, body in receiver.requests] == [2, 3, 4]


def test_a_failed_delivery_is_retried_with_the_same_id_and_follows_no_redirect(game, play_next_turn, clock, receiver):
    webhook, receiver.statuses = add_webhook(receiver.url, game), [204, 500, 307, 302]
    play_next_turn(game)
    for retry_delay in (5, 30, 120):
        assert [deliver_next_batch(webhook.pk), deliver_next_batch(webhook.pk)] == [True, False]
        clock.now += timedelta(seconds=retry_delay)
    assert [issue.cause for issue in list_health_issues()] == [f"{webhook}: answered 302"]
    deliver_next_batch(webhook.pk)
    assert receiver.get_event_kinds() == [TURN_EVENT_KINDS[0], *[TURN_EVENT_KINDS[1]] * 4, TURN_EVENT_KINDS[2]]
    assert (len(receiver.requests), len({headers["webhook-id"] for _, headers, _ in receiver.requests})) == (6, 3)
    assert list_health_issues() == []


def test_a_delivery_to_an_unresponsive_receiver_times_out(game, play_next_turn, receiver, monkeypatch):
    monkeypatch.setattr(deliveries, "REQUEST_TIMEOUT_SECONDS", 0.05)
    webhook = add_webhook(f"{receiver.url}/slow", game)
    play_next_turn(game)
    deliver_next_batch(webhook.pk)
    assert Delivery.objects.values_list("last_event", "error").get() == (1, "TimeoutError: no proper answer")


def test_a_webhook_for_all_games_covers_new_games_and_filters_by_event_kind(
    game, create_test_game, duel_world_file, play_next_turn, receiver
):
    webhook = add_webhook(receiver.url, kinds=["game_created", "turn_resolved"])
    play_next_turn(create_test_game(duel_world_file, "spätes"))
    create_missing_deliveries()
    while deliver_next_batch(webhook.pk):
        pass
    assert receiver.get_event_kinds() == ["game_created", "turn_resolved"]


@pytest.mark.parametrize(
    "url", ["", "file:///tmp/x", "localhost/x", "http://", "http://x:port", "http://x/a b", "http://u:p@x"]
)
def test_an_invalid_url_is_rejected(db, url):
    with pytest.raises(ValidationError):
        add_webhook(url)


def test_an_unknown_event_kind_is_rejected(db):
    with pytest.raises(ValidationError, match="did you mean 'turn_resolved'"):
        add_webhook("http://127.0.0.1:9/never-called", kinds=["turn_resolvd"])


def test_the_subscribable_event_kinds_equal_those_that_actions_record():
    source_code = "".join(path.read_text() for path in Path(__file__).parents[2].glob("[!.]*/actions/*.py"))
    source_code += "".join(path.read_text() for path in Path(__file__).parents[2].glob("[!.]*/actions.py"))
    kind_matches = re.findall(
        r'(?:PendingEvent|_record_\w+_event|_store_new_treaty)\(\s*(?:\w+, )*"(\w+)"(?: if \w+ else "(\w+)")?',
        source_code,
    )
    assert {kind for kind_match in kind_matches for kind in kind_match if kind} == set(EVENT_KINDS)


def test_serve_runs_the_schedule_and_sends_signed_events_while_another_receiver_hangs(
    sqlite_installation, duel_world_file, receiver
):
    sqlite_installation.run_command(
        "game", "create", sqlite_installation.write_world_file(duel_world_file), "--key", "g"
    )
    sqlite_installation.run_command("webhook", "add", f"{receiver.url}/slow")
    secret = sqlite_installation.run_json_command("webhook", "add", f"{receiver.url}/", "--game", "g")["secret"]
    assert "every 1s; next deadline" in sqlite_installation.run_command("schedule", "g", "--every", "1s").stdout
    sqlite_installation.start_server(REALMWAR_SWEEP_SECONDS="0.1")
    wait_until(lambda: receiver.get_event_kinds().count("turn_resolved") >= 2, "two turns")
    assert set(receiver.get_event_kinds("/slow")) == {"schedule_changed"}
    for _, headers, body in (request for request in receiver.requests if request[0] == "/"):
        assert standardwebhooks.Webhook(secret).verify(body, headers)["game"] == "g"
    slow_webhook, _ = sqlite_installation.run_json_command("webhook", "list")["webhooks"]
    assert (slow_webhook["events_behind"] >= 6, secret in json.dumps(slow_webhook)) == (True, False)
