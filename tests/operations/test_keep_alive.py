import select
from contextlib import closing
from http.client import HTTPConnection

GUNICORN_DEFAULT_KEEP_ALIVE_SECONDS = 2


def test_an_idle_connection_outlasts_gunicorns_default_keep_alive(sqlite_installation):
    with closing(HTTPConnection(sqlite_installation.start_server().removeprefix("http://"))) as connection:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        closed_sockets, _, _ = select.select([connection.sock], [], [], GUNICORN_DEFAULT_KEEP_ALIVE_SECONDS + 1.5)
        assert closed_sockets == []
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200
