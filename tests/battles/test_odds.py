import statistics

import numpy as np

from realmwar.battles.odds import SimulationRuns, summarize_odds


def test_each_battles_medians_count_only_its_decided_runs():
    winner = np.array([[0, 1, 2, 0], [2, 2, 2, 2], [1, 1, 0, 0], [2, 2, 1, 2]])
    loss = np.random.default_rng(1).random((4, 4, 2))
    summaries = summarize_odds([SimulationRuns(winner.ravel(), loss.reshape(-1, 2), np.zeros(16, np.int64))], 4)
    for summary, winners, losses in zip(summaries, winner.tolist(), loss.tolist(), strict=True):
        decided_losses = [(pair[side], pair[1 - side]) for side, pair in zip(winners, losses, strict=True) if side < 2]
        medians = [statistics.median(column) for column in zip(*decided_losses, strict=True)] or [None, None]
        assert [summary["winner_loss_median"], summary["loser_loss_median"]] == medians
        assert [summary["attacker_wins"], summary["defender_wins"], summary["draws"]] == [
            winners.count(side) for side in range(3)
        ]
