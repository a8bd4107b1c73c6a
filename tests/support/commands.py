"""Runs commands in the test process."""

import argparse

from django.core.management import call_command


def run_command(module, *arguments):
    """Run the management command or the standalone command that `module` defines."""
    if hasattr(module, "Command"):
        call_command(module.Command(), *arguments)
    else:
        parser = argparse.ArgumentParser()
        module.add_arguments(parser)
        module.run_command(parser.parse_args(map(str, arguments)))
