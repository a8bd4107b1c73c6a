"""An HTTP client for the admin of a running server."""

import html
import re

import requests


class AdminSession:
    """A session of the first superuser of `installation`, whose server listens at `base_url`."""

    def __init__(self, installation, base_url, cookies=None):
        """Sign in with the server's one-time link, or reuse the session of a browser's `cookies`."""
        self.base_url, self.session = base_url, requests.Session()
        self.session.trust_env = False
        for cookie in cookies or ():
            self.session.cookies.set(cookie["name"], cookie["value"], domain=cookie["domain"])
        if not cookies:
            path = find_admin_sign_in_path(installation, base_url)
            self.get(path)
            self.post(path)

    def get(self, path):
        response = self.session.get(self.base_url + path, timeout=120)
        response.raise_for_status()
        return response

    def post(self, path, fields=None, **files):
        csrf_field = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        return self.session.post(self.base_url + path, csrf_field | (fields or {}), files=files, timeout=120)

    def publish_rules(self, game_id, values, page_path=""):
        """Post `values`, such as {"diplomacy.attack.neutral.normal": "true"}, to a rules page, and publish."""
        rules_url = f"/admin/realms/game/{game_id}/rules/"
        self.post(rules_url + page_path, values).raise_for_status()
        response = self.post(
            f"{rules_url}draft/publish/", {"seal": extract_draft_fingerprint(self.get(f"{rules_url}draft/").text)}
        )
        assert "Published version" in response.text


def find_admin_sign_in_path(installation, base_url):
    """Return the path of the one-time sign-in link that the server at `base_url` printed."""
    server_output = "".join(log_path.read_text() for log_path in installation.directory.glob("serve-*.log"))
    return re.search(rf"Admin: {re.escape(base_url)}(/\S+)", server_output)[1]


def extract_draft_fingerprint(page_html):
    return html.unescape(re.search(r'name="seal" value="(\w+)"', page_html)[1])
