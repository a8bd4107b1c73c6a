"""Threads that continuously send stance orders over HTTP and record the acknowledgements."""

import random
import threading
from dataclasses import dataclass

import requests

from realmwar.state.units import Stance


@dataclass(frozen=True)
class AcknowledgedOrder:
    unit_key: str
    stance: Stance
    effective_turn: int
    unconfirmed_turns: range
    """The turns in which an earlier request for this order, whose response was lost, may also have been applied."""


class PlayerThread(threading.Thread):
    def __init__(self, base_url, game_key, token, unit_keys, seed):
        super().__init__(daemon=True)
        self.units_url, self.game_key, self.unit_keys = f"{base_url}/api/v1/games/{game_key}/units", game_key, unit_keys
        self.rng, self.orders, self.unexpected_responses = random.Random(seed), [], []
        self.session, self.stop_event = requests.Session(), threading.Event()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def run(self):
        previous_turn = 1
        while not self.stop_event.wait(self.rng.uniform(0.05, 0.3)):
            unit_key, stance, was_retried = self.rng.choice(self.unit_keys), self.rng.choice(list(Stance)), False
            while (effective_turn := self._send_order(unit_key, stance)) is None:
                was_retried = True
                self.stop_event.wait(0.2)
            unconfirmed_turns = range(previous_turn, effective_turn) if was_retried else range(0)
            self.orders.append(AcknowledgedOrder(unit_key, stance, effective_turn, unconfirmed_turns))
            previous_turn = effective_turn

    def _send_order(self, unit_key, stance):
        """Return the order's effective turn, or None if the request failed."""
        try:
            response = self.session.patch(f"{self.units_url}/{unit_key}/", json={"stance": stance.label}, timeout=60)
        except requests.ConnectionError:
            return None
        if response.status_code not in (200, 503):
            self.unexpected_responses.append(
                f"an order in {self.game_key} returned status {response.status_code}: {response.text[:200]}"
            )
        return response.json()["effective_turn"] if response.ok else None
