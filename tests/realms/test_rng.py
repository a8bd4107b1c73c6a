import numpy as np

from realmwar.core import rng
from realmwar.core.groups import expand_ranges, rank_within_group


def test_draw_bits_matches_splitmix64():
    # SplitMix64's published first output for the seed 0.
    assert int(rng.draw_bits(0, 0, 0)) % 2**64 == 0xE220A8397B1DCDAF


def test_a_tag_depends_on_its_key_alone():
    keys = ["a", "b", "eight888", "eight8888", "a-much-longer-key-than-the-others"]
    assert [rng.hash_keys([key])[0] for key in keys] == rng.hash_keys(keys).tolist()
    assert len(set(rng.hash_keys(f"unit-{number}" for number in range(100_000)))) == 100_000


def test_rolls_are_uniform_and_uncorrelated_across_units_rounds_and_purposes():
    streams = rng.derive_stream(1, rng.hash_keys(f"unit-{number}" for number in range(50_000)))
    rolls = [rng.to_unit_float(rng.draw_bits(streams, *counter)) for counter in ((0, 0), (0, 1), (1, 0))]
    assert np.abs(np.corrcoef([*rolls, np.roll(rolls[0], 1)]) - np.eye(4)).max() < 0.02
    histogram = np.bincount(rng.to_bounded_int(rng.draw_bits(streams, 0, 0), 10))
    assert len(histogram) == 10
    assert np.abs(histogram - 5000).max() < 250


def test_seeds_differ_by_secret_turn_and_region():
    seeds = [
        seed for secret in (b"a", b"b") for turn in (1, 11) for seed in rng.derive_seeds(secret, turn, ["1x", "x"])
    ]
    assert len(set(seeds)) == 8


def test_expand_ranges_and_rank_within_group():
    assert [array.tolist() for array in expand_ranges(np.array([5, 0, 2]), np.array([2, 0, 1]))] == [
        [0, 0, 2],
        [5, 6, 2],
    ]
    assert rank_within_group(np.array([7, 3, 7, 7, 3])).tolist() == [0, 0, 1, 2, 1]
