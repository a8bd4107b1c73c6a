"""How a delivery treats interim, slow, 410 and throttling responses."""

import socketserver
import threading
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler

import pytest

from operations.actions import deliveries, webhooks
from operations.actions.deliveries import deliver_next_batch
from operations.actions.webhooks import add_webhook
from operations.models import Delivery
from operations.queries import list_health_issues


def build_response(status, *headers):
    return "\r\n".join([f"HTTP/1.1 {status} Reason", *headers, "", ""]).encode()


@pytest.fixture
def receiver():
    """A loopback server that sends each of its `responses`, then 204. A response is chunks written 20 ms apart."""

    class ScriptedResponseHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.requests.append(self)
            with suppress(OSError):
                for chunk in server.responses.pop(0) if server.responses else [build_response(204)]:
                    self.wfile.write(chunk)
                    stop_event.wait(0.02)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), ScriptedResponseHandler) as server:
        stop_event = threading.Event()
        server.url, server.requests, server.responses = f"http://127.0.0.1:{server.server_address[1]}", [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        stop_event.set()
        server.shutdown()


@pytest.fixture
def webhook(game, play_next_turn, receiver):
    """A webhook with one pending event, number 4."""
    webhook = add_webhook(receiver.url, game, ["turn_resolved"])
    play_next_turn(game)
    return webhook


def get_delivery_state():
    return Delivery.objects.values_list("last_event", "failures").get()


@pytest.mark.parametrize("interim_statuses", [[103], [102, 103, 103]])
def test_interim_responses_are_skipped(webhook, receiver, interim_statuses):
    receiver.responses = [[build_response(status) for status in (*interim_statuses, 200)]]
    deliver_next_batch(webhook.pk)
    assert get_delivery_state() == (4, 0)


def test_timeout_covers_the_whole_request(webhook, receiver, monkeypatch):
    monkeypatch.setattr(deliveries, "REQUEST_TIMEOUT_SECONDS", 0.3)
    receiver.responses = [[bytes([byte]) for byte in build_response(200, f"Padding: {'x' * 40}")]]
    deliver_next_batch(webhook.pk)
    assert get_delivery_state() == (3, 1)
    assert Delivery.objects.get().error.startswith("TimeoutError")


def test_response_body_is_not_read(webhook, receiver):
    receiver.responses = [[build_response(200, "Content-Length: 1000000000", "Content-Encoding: gzip"), b"truncated"]]
    deliver_next_batch(webhook.pk)
    assert get_delivery_state() == (4, 0)


@pytest.mark.parametrize("response", [b"", b"\x1b[2Jnot HTTP\r\n\r\n"])
def test_malformed_response_is_a_failure_and_is_not_quoted(webhook, receiver, response):
    receiver.responses = [[response]]
    deliver_next_batch(webhook.pk)
    assert get_delivery_state() == (3, 1)
    assert "[2J" not in Delivery.objects.get().error


def test_url_is_sent_unchanged_and_without_a_proxy(game, play_next_turn, receiver, monkeypatch):
    monkeypatch.setenv("http_proxy", receiver.url)
    path = "/a%2Fb/../%7Ec?token=x%3Dy%2f"
    webhook = add_webhook(receiver.url + path, game, ["turn_resolved"])
    play_next_turn(game)
    deliver_next_batch(webhook.pk)
    assert [request.path for request in receiver.requests] == [path]


def test_410_disables_the_webhook_and_keeps_its_events(webhook, receiver, clock):
    receiver.responses = [[build_response(410)]]
    deliver_next_batch(webhook.pk)
    clock.now += timedelta(days=2)
    assert not deliver_next_batch(webhook.pk)
    assert [issue.cause for issue in list_health_issues()] == [
        f"{webhook}: disabled because the receiver answered 410; run `realmwar webhook enable {webhook.pk}`"
    ]
    webhooks.enable_webhook(webhook.pk)
    deliver_next_batch(webhook.pk)
    assert (get_delivery_state(), len(receiver.requests), list_health_issues()) == ((4, 0), 2, [])


@pytest.mark.parametrize(
    ("header_value", "expected_seconds"),
    [("900", 900), ("{date}", 900), ("9" * 5000, 86400), ("0", 5), ("-7", 5), ("soon", 5)],
    ids=["seconds", "date", "capped", "zero", "negative", "malformed"],
)
def test_retry_after_delays_the_next_attempt(webhook, receiver, clock, header_value, expected_seconds):
    date = format_datetime(clock.now + timedelta(seconds=900), usegmt=True)
    receiver.responses = [[build_response(429, f"Retry-After: {header_value.format(date=date)}")]]
    deliver_next_batch(webhook.pk)
    clock.now += timedelta(seconds=expected_seconds - 2)
    assert not deliver_next_batch(webhook.pk)
    clock.now += timedelta(seconds=3)
    deliver_next_batch(webhook.pk)
    assert get_delivery_state() == (4, 0)


def test_retry_after_applies_to_every_game_of_the_webhook(
    game, create_test_game, duel_world_file, play_next_turn, receiver
):
    other_game = create_test_game(duel_world_file, "other")
    webhook = add_webhook(receiver.url)
    play_next_turn(game)
    play_next_turn(other_game)
    receiver.responses = [[build_response(503, "Retry-After: 60")]]
    assert [deliver_next_batch(webhook.pk), deliver_next_batch(webhook.pk)] == [True, False]


def test_retry_delays_have_jitter(webhook, receiver, clock):
    receiver.responses = [[build_response(500)]] * 8
    delays = []
    for _ in range(8):
        Delivery.objects.update(last_event=3, failures=9, due_at=clock.now)
        deliver_next_batch(webhook.pk)
        delays.append(round((Delivery.objects.get().due_at - clock.now).total_seconds()))
    assert len(set(delays)) > 1
    assert all(2880 <= delay <= 3600 for delay in delays)
