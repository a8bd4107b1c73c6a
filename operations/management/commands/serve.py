"""`realmwar serve`: runs the web server and, without Redis, the game schedules."""

import os
import signal
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from gunicorn.app.base import BaseApplication

from accounts.admin.sign_in import create_admin_sign_in_path
from cli.arguments import make_integer_parser
from cli.commands import COMMAND_SUMMARIES
from common import task_dispatch
from common.management.base import DatabaseCommand
from console.demo import create_demo_links
from operations.background_threads import start_background_threads
from operations.logs import enable_progress_logging
from realmwar.core.errors import RequestError

LOOPBACK_HOST = "127.0.0.1"
SHUTDOWN_TIMEOUT_SECONDS = 10
KEEP_ALIVE_SECONDS = 620
"""Above load balancers' idle timeouts (60 to 600 s): they answer 502 if they reuse a connection as it is closed."""


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["serve"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=make_integer_parser(0, 65535), default=8000, help="default 8000; 0 picks a free one"
        )
        parser.add_argument("--host", default=LOOPBACK_HOST, help=f"the address to listen on; default {LOOPBACK_HOST}")
        parser.add_argument(
            "--processes",
            dest="process_count",
            metavar="PROCESSES",
            type=make_integer_parser(1, 256),
            default=1,
            help="of 8 threads each; default 1",
        )
        parser.add_argument("--demo", action="store_true", help="have a demo game ready, and print links that sign in")

    def handle(self, *, host: str, port: int, process_count: int, demo: bool, **options: Any) -> None:
        # A public server prints no sign-in links, because other people may read its logs.
        is_private = host == LOOPBACK_HOST and not settings.PUBLIC_URL
        if demo and not is_private:
            raise RequestError("--demo prints sign-in links, so it takes neither --host nor REALMWAR_URL")
        listener = _create_listener(host, port)
        url_host = f"[{host}]" if ":" in host else host
        base_url = f"http://{url_host}:{listener.getsockname()[1]}"
        print(_format_links(base_url, demo) if is_private else f"Listening at {base_url}", flush=True)
        enable_progress_logging()
        connections.close_all()
        _GunicornApplication(bind=f"fd://{listener.detach()}", workers=process_count).run()


def _format_links(base_url: str, include_demo: bool) -> str:
    sign_in_paths = (create_demo_links() if include_demo else {}) | {"Admin": create_admin_sign_in_path()}
    lines = [f"Console: {base_url}/", f"API: {base_url}/api/docs/"]
    lines += [f"{role}: {base_url}{path} (signs you in, once)" for role, path in sign_in_paths.items()]
    return "\n".join(lines)


def _create_listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise RequestError(f"cannot listen on port {port} of {host}: {cause}") from None
    # Gunicorn sets TCP_NODELAY only after startup. A client that connected earlier would wait 40 ms on every request.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _install_exit_handlers(worker: object) -> None:
    """Make a Gunicorn worker exit immediately on SIGINT or SIGQUIT; it needs no cleanup.

    Ctrl-C sends a worker both signals together, which can hang Gunicorn's own handlers.
    """
    for signal_number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(signal_number, lambda *_: os._exit(0))


class _GunicornApplication(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.options = options | {
            "threads": 8,
            "timeout": 0,
            "keepalive": KEEP_ALIVE_SECONDS,
            "graceful_timeout": SHUTDOWN_TIMEOUT_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": _install_exit_handlers,
            "worker_exit": lambda server, worker: task_dispatch.cancel_queued_tasks(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = import_string(settings.WSGI_APPLICATION)
        if not settings.REDIS_URL:
            start_background_threads()
        return application
