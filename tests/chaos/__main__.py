"""A long chaos run that must violate no invariant, then a short run without each safeguard that must violate one."""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.support.installation import PROJECT_ROOT

os.environ.setdefault("REALMWAR_KERNELS", str(PROJECT_ROOT / ".cache" / "kernels"))

from config.kernels import configure_kernel_cache
from realmwar.battles.resolution import warm_up_kernel
from tests.chaos.fault_injection import SAFEGUARDS
from tests.chaos.runner import ChaosRunner

EXPECTED_VIOLATION_PATTERNS = {"store-condition": "IntegrityError", "order-lock": "orders acknowledged|reference run"}
"""By disabled safeguard, a regular expression that the run's violations must match."""


def run_scenario(seed, min_turn_count, disabled_safeguard=""):
    """Print the result of one chaos run, and return whether it passed. A failed run keeps its log directory."""
    variant = f"without the {disabled_safeguard}" if disabled_safeguard else "with all safeguards"
    print(f"Seed {seed}, {variant}:", flush=True)
    directory, start_time = Path(tempfile.mkdtemp(prefix="realmwar-chaos-")), time.monotonic()
    runner = ChaosRunner(directory, seed, 4 if disabled_safeguard else 6, disabled_safeguard)
    result = runner.run_games(min_turn_count, group_kill_count=0 if disabled_safeguard else 3)
    print(f"  {result.turn_count} turns and {result.order_count} orders in {time.monotonic() - start_time:.0f} s")
    print(f"  faults: {', '.join(f'{name} ({count})' for name, count in sorted(result.fault_counts.items()))}")
    print(f"  {len(result.violations)} violations", *result.violations[:5], sep="\n    ")
    if disabled_safeguard:
        has_passed = bool(re.search(EXPECTED_VIOLATION_PATTERNS[disabled_safeguard], str(result.violations)))
    else:
        has_passed = not result.violations
    if has_passed:
        shutil.rmtree(directory)
    print("  Passed." if has_passed else f"  FAILED. The logs are in {directory}")
    return has_passed


def main():
    parser = argparse.ArgumentParser(prog="make chaos ARGS=", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=300, help="minimum number of turns in the long run")
    parser.add_argument("--without", choices=SAFEGUARDS, help="run only the scenario that disables this safeguard")
    options = parser.parse_args()
    configure_kernel_cache()
    warm_up_kernel()
    results = [] if options.without else [run_scenario(options.seed, options.turns)]
    results += [
        run_scenario(options.seed, 30, safeguard) for safeguard in SAFEGUARDS if options.without in (None, safeguard)
    ]
    sys.exit(not all(results))


main()
