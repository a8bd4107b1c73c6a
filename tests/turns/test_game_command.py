"""`realmwar game`, called in the test process."""

import pytest
from django.core.management import call_command

from realmwar.core.errors import NotFoundError
from tests.support.worlds import make_unit, make_world_file
from turns.actions.pruning import prune_history


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_battles_reports_a_pruned_turn(create_test_game, play_next_turn, capsys, options):
    game = create_test_game(make_world_file([make_unit("a"), make_unit("b")], {"a b": "war"}))
    play_next_turn(game)
    play_next_turn(game)
    prune_history(game, keep_turns=1)
    with pytest.raises(NotFoundError, match="turn 1 of game has been pruned"):
        call_command("game", "battles", "game", "--turn", "1", *options)
    call_command("game", "battles", "game", "--turn", "2", *options)
    assert "battle" in capsys.readouterr().out
