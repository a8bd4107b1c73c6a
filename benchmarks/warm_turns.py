"""`python -m benchmarks.warm_turns WORLD GAMES`: time the first turn of identical games in one warm process."""

import json
import sys
import time
import uuid
from pathlib import Path

from config.tuning import configure_runtime


def main(path, games):
    from config.startup import start_django

    start_django()

    from realmwar.battles.resolution import warm_up_kernel
    from realmwar.formats.world_files.reader import read_world
    from turns.actions.games import create_game
    from turns.management.turn_runner import run_turn_and_wait

    world, timings = read_world(path), []
    warm_up_kernel()
    for seed in range(games):
        game = create_game(uuid.uuid4().hex, world, seed)
        start = time.perf_counter()
        turn = run_turn_and_wait(game)
        timings.append(turn.seconds | {"total": time.perf_counter() - start})
    print(json.dumps(sorted(timings, key=lambda seconds: seconds["total"])[games // 2]))


if __name__ == "__main__":
    configure_runtime()
    main(Path(sys.argv[1]), int(sys.argv[2]))
