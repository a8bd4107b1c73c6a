import pytest

from tests.chaos.fault_injection import PHASES
from tests.chaos.runner import ChaosRunner
from tests.support.servers import MissingProgramError


def test_every_turn_commits_once_with_its_orders_despite_injected_faults(tmp_path):
    try:
        result = ChaosRunner(tmp_path, seed=1, game_count=4).run_games(min_turn_count=1, group_kill_count=1)
    except MissingProgramError as error:
        pytest.skip(str(error))
    assert result.violations == []
    assert len(result.fault_counts) == len(PHASES) + 5
    assert result.order_count > result.turn_count > len(result.fault_counts)
