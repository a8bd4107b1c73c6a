"""A `realmwar serve` process, with helpers that create games through its API and sign a browser in."""

import itertools

import requests

from tests.support.servers import wait_until

PASSWORD = "a long road north"


class LiveServer:
    def __init__(self, installation):
        self.installation = installation
        self.master_token = installation.run_json_command("master", "add", "host")["token"]
        self.base_url, self._game_numbers = installation.start_server(REALMWAR_SIGN_IN_RATE="0"), itertools.count(1)

    def call_api(self, method, path, body=None, realm=None):
        """Send a request as the game master, acting for `realm` if set. Assert success, and return the JSON body."""
        headers = {"Authorization": f"Bearer {self.master_token}"} | ({"Realmwar-Realm": realm} if realm else {})
        response = requests.request(method, f"{self.base_url}/api/v1/{path}", json=body, headers=headers, timeout=300)
        assert response.ok, response.text
        return response.json() if response.content else None

    def create_game(self, world_file):
        key = f"game-{next(self._game_numbers)}"
        self.call_api("POST", "games/", {"key": key, "world": world_file})
        return LiveGame(self, key)


class LiveGame:
    def __init__(self, server, key):
        self.server, self.key = server, key

    def call_api(self, method, path, body=None, realm=None):
        """Like `LiveServer.call_api`, with `path` relative to the game's URL."""
        return self.server.call_api(method, f"games/{self.key}/{path}", body, realm)

    def run_turn(self):
        turn = self.call_api("GET", "")["resolved_turn"] + 1
        self.call_api("POST", "turns/", {"expect": turn})
        wait_until(
            lambda: self.call_api("GET", f"turns/{turn}/")["state"] == "done", f"turn {turn}", timeout_seconds=300
        )

    def open_view(self, page, view="map"):
        """Open `view` in `page`, as the game master if the page is new. Append `?as=REALM` to act for a realm."""
        if page.url == "about:blank":
            page.add_init_script(f"sessionStorage.setItem('realmwar-token', '{self.server.master_token}')")
        page.goto(f"{self.server.base_url}/#/{self.key}/{view}")

    def join_by_invitation(self, page, realm, captain=""):
        """Register a new user in `page` through an invitation link, as the ruler of `realm` or as its `captain`."""
        page.goto(self.call_api("POST", "invitations/", {"realm": realm, "captain": captain})["url"])
        page.get_by_label("Username").fill(f"{self.key}-{realm}{'-captain' if captain else ''}")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Join").click()
        page.get_by_role("navigation").wait_for()
