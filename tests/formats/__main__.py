"""`python -m tests.formats NUMBER` stores the sample games in the current formats. Never replace a released backup."""

import argparse
import json
import os
import tempfile

from tests.formats.stored import STORED_GAMES_DIRECTORY, collect_format_versions, evaluate_in_installation
from tests.support.installation import PROJECT_ROOT, Installation

os.environ.setdefault("REALMWAR_KERNELS", str(PROJECT_ROOT / ".cache" / "kernels"))
parser = argparse.ArgumentParser(prog="python -m tests.formats", description=__doc__)
parser.add_argument("number", type=int)
backup_number = parser.parse_args().number

STORED_GAMES_DIRECTORY.mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as directory:
    installation = Installation(directory)
    facts = evaluate_in_installation(installation, "create_sample_games() or collect_facts()")
    installation.run_command("backup", STORED_GAMES_DIRECTORY / f"{backup_number}.backup", "--force")
(STORED_GAMES_DIRECTORY / f"{backup_number}.json").write_text(
    json.dumps({"formats": collect_format_versions(), "facts": facts}, indent=1) + "\n"
)
