"""`make bench`, or `make bench ARGS="turn engine"`. Each module's `run_benchmark` yields its results."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from benchmarks.results import get_baseline_seconds
from config.kernels import configure_kernel_cache

BENCHMARK_DIRECTORY = Path(__file__).parent
BENCHMARK_NAMES = sorted(
    path.stem for path in BENCHMARK_DIRECTORY.glob("*.py") if "\ndef run_benchmark(" in path.read_text()
)


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARK_NAMES)}; default all")
    names = parser.parse_args().names or BENCHMARK_NAMES
    if unknown := set(names) - set(BENCHMARK_NAMES):
        parser.error(f"no benchmark {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch_directory:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.setdefault("REALMWAR_KERNELS", str(BENCHMARK_DIRECTORY.parent / ".cache" / "kernels"))
        os.environ["REALMWAR_HOME"] = f"{scratch_directory}/home"
        configure_kernel_cache()
        print(f"The storage baseline: {get_baseline_seconds():.3f} s")
        for name in names:
            print(f"\n{name}")
            output_directory = Path(scratch_directory) / name
            output_directory.mkdir()
            for result in importlib.import_module(f"benchmarks.{name}").run_benchmark(output_directory):
                target_text = (
                    f"  [target {result.target}: {'met' if result.is_target_met else 'MISSED'}]"
                    if result.target
                    else ""
                )
                print(f"  {result.label}: {result.measurement}{target_text}", flush=True)


if __name__ == "__main__":
    main()
