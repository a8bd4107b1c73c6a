"""`realmwar check`: lists every issue of a world file."""

import argparse
import sys

from cli.arguments import add_json_option, add_world_argument
from cli.terminal import print_error, print_json, print_line, print_notices
from realmwar.core.errors import ValidationError
from realmwar.core.escaping import escape_line
from realmwar.core.text import format_count
from realmwar.formats.shipped import resolve_world_path
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.validation import validate_world_document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_argument(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    source, notices = str(options.world), []
    try:
        document = read_world_document(resolve_world_path(options.world))
        notices = [escape_line(notice) for notice in document.notices]
        world, issues = validate_world_document(document)
    except ValidationError as error:
        world, issues, source = None, error.issues, error.source
    source = escape_line(source)
    print_notices(notices)
    if options.json:
        issue_documents = [
            {"place": issue.location, "cause": issue.message, "text": f"{source}: {issue}"} for issue in issues
        ]
        print_json({"problems": issue_documents, "notices": notices})
    elif world:
        tables = {"realm": world.realms, "region": world.regions, "route": world.routes, "unit": world.units}
        print_line(
            f"{source} has no problems: {', '.join(format_count(len(table), noun) for noun, table in tables.items())}."
        )
    else:
        print_error("\n  ".join([f"{source}: {format_count(len(issues), 'problem')}", *map(str, issues)]))
    if issues:
        sys.exit(2)
