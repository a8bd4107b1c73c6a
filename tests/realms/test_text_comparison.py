"""Search and sort order do not depend on the database or its locale."""

import json
import subprocess
import sys

import psycopg
import pytest

from tests.realms import text_probe

EXPECTED_MATCHES = {
    "élite": ["B", "b"],
    "ÉLITE": ["B", "b"],
    "elite": ["a-c"],
    "дружина": ["a_b"],
    "οδος": ["ab"],
    "я": ["Я"],
    **{term: ["Z"] for term in ("%", "[a*b?]", "*", "?")},
    **{term: ["é"] for term in (".", "\\", "^", "$")},
    "_": ["a_b", "é"],
}


def test_the_test_server_sorts_by_a_linguistic_locale(postgres):
    with psycopg.connect(postgres.create_database()) as connection:
        assert connection.execute("SELECT 'a' < 'B', 'é' < 'z'").fetchone() == (True, True)


@pytest.mark.parametrize("installation_name", ["sqlite_installation", "postgres_installation"])
def test_search_ignores_unicode_case_and_keys_sort_by_code_point(request, installation_name):
    installation = request.getfixturevalue(installation_name)
    process = subprocess.run(
        [sys.executable, "-m", text_probe.__name__], env=installation.env, capture_output=True, text=True, check=False
    )
    assert process.returncode == 0, process.stderr
    results = json.loads(process.stdout)
    assert results["orders"] == dict.fromkeys(
        ["units", "admin", "regions", "battles", "players"], sorted(text_probe.KEYS)
    )
    assert results["searches"] == dict.fromkeys(["search_api", "search_admin", "search_suggestions"], EXPECTED_MATCHES)
