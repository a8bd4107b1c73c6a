"""The entry point of `realmwar`. It imports only the selected command, and Django only if the command needs it."""

import sys
from contextlib import nullcontext

from cli.arguments import has_help_option
from cli.commands import (
    COMMAND_SUMMARIES,
    STANDALONE_COMMANDS,
    format_command_list,
    parse_command_arguments,
    run_standalone_command,
)
from cli.errors import handle_command_errors
from config.kernels import configure_kernel_cache, enable_compilation_notice
from config.tuning import configure_runtime
from realmwar.core.errors import RequestError, format_unknown_name

_DJANGO_COMMANDS_NEEDING_TABLES = ("changepassword", "createsuperuser", "dbshell", "dumpdata", "runserver", "shell")


def main() -> None:
    configure_runtime()
    name, *arguments = sys.argv[1:] or ["--help"]
    with handle_command_errors():
        _dispatch_command(name, arguments)


def _dispatch_command(name: str, arguments: list[str]) -> None:
    if name in ("-h", "--help", "help") and not arguments:
        print(format_command_list())
    elif name == "help" and _is_realmwar_command(arguments[0], []):
        _dispatch_command(arguments[0], ["--help"])
    elif name == "--version":
        from realmwar.version import VERSION

        print(f"realmwar {VERSION}")
    elif _is_realmwar_command(name, arguments):
        configure_kernel_cache()
        enable_compilation_notice()
        (run_standalone_command if name in STANDALONE_COMMANDS else _run_database_command)(name, arguments)
    else:
        _run_django_command(name, arguments)


def _is_realmwar_command(name: str, arguments: list[str]) -> bool:
    """`check` with no arguments or with --deploy is Django's command of that name."""
    return name in COMMAND_SUMMARIES and not (name == "check" and (not arguments or "--deploy" in arguments))


def _run_database_command(name: str, arguments: list[str]) -> None:
    """Run one of realmwar's management commands with its own options only, without Django's such as --settings."""
    from django.core.management import get_commands, load_command_class

    from common.database.auto_migration import apply_pending_migrations
    from common.management.base import handle_service_errors
    from config.startup import start_django

    start_django(migrate=False)
    with handle_service_errors():
        if not has_help_option(arguments):
            apply_pending_migrations()
        command = load_command_class(get_commands()[name], name)
        command.handle(**vars(parse_command_arguments(name, command.add_arguments, arguments)))


def _run_django_command(name: str, arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    from common.database.auto_migration import apply_pending_migrations, lock_migrations
    from common.management.base import handle_service_errors
    from config.startup import start_django

    start_django(migrate=False)
    if name != "help" and name not in get_commands():
        raise RequestError(f"{format_unknown_name('command', name, COMMAND_SUMMARIES)} (see realmwar --help)")
    with handle_service_errors():
        if name in _DJANGO_COMMANDS_NEEDING_TABLES:
            apply_pending_migrations()
        with lock_migrations() if name == "migrate" and not has_help_option(arguments) else nullcontext():
            execute_from_command_line(["realmwar", name, *arguments])
