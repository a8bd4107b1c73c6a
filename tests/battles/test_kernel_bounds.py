"""The kernel under Numba's bounds checking, which needs a compilation of its own."""

import json
import os
import subprocess
import sys

from tests.battles.bounds_check import compute_case_digests


def test_varied_battles_stay_in_bounds_and_an_invalid_index_is_detected(tmp_path):
    cache_directory, host_cache_directory = tmp_path / "kernels", tmp_path / "host"
    process = subprocess.run(
        [sys.executable, "-m", "tests.battles.bounds_check", cache_directory],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(host_cache_directory)},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout) == {"digests": compute_case_digests(), "invalid_index_error": "IndexError"}
    # This is also the only test that compiles the real kernel into an empty cache.
    assert list(cache_directory.glob("*-boundscheck/*/*.nbc"))
    assert not host_cache_directory.exists()
