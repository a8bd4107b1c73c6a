import pytest

from diplomacy.actions import accept_treaty_offer, declare_relation, offer_relation, withdraw_treaty_offer
from diplomacy.queries import get_effective_relation
from realmwar.core.errors import ConflictError, ValidationError
from realmwar.diplomacy.relations import Relation
from tests.support.worlds import make_unit, make_world_file


@pytest.fixture
def create_two_realm_game(create_test_game):
    def create_game(relation, **diplomacy_rules):
        game = create_test_game(
            make_world_file([make_unit("a", 300), make_unit("b")], {"a b": relation}, {"diplomacy": diplomacy_rules})
        )
        return game, game.realms.get(key="a"), game.realms.get(key="b")

    return create_game


def get_stored_relation(game):
    return next((Relation(stored_relation.relation).label for stored_relation in game.relations.all()), "neutral")


def test_declaring_war_starts_one_battle_without_movement(create_two_realm_game, play_next_turn):
    game, realm_a, realm_b = create_two_realm_game("neutral")
    assert play_next_turn(game).battles == 0
    assert declare_relation(realm_a, realm_b, Relation.WAR, "ann").effective_turn == 2
    assert get_stored_relation(game) == "neutral", (
        "a declaration must not change the stored relation before the turn resolves"
    )
    assert (play_next_turn(game).battles, get_stored_relation(game)) == (1, "war")


@pytest.mark.parametrize("notice_turns", [0, 1, 3])
def test_lowering_from_peace_waits_for_the_notice(create_two_realm_game, play_next_turn, notice_turns):
    game, realm_a, realm_b = create_two_realm_game("alliance", notice_turns=notice_turns)
    assert declare_relation(realm_a, realm_b, Relation.WAR, "ann").effective_turn == 1 + notice_turns
    assert [play_next_turn(game).battles for _ in range(notice_turns + 1)] == [0] * notice_turns + [1]


def test_lowering_in_steps_does_not_bypass_the_notice(create_two_realm_game, play_next_turn):
    game, realm_a, realm_b = create_two_realm_game("peace")
    declare_relation(realm_a, realm_b, Relation.NEUTRAL, "ann")
    assert declare_relation(realm_a, realm_b, Relation.WAR, "ann").effective_turn == 2
    assert [play_next_turn(game).battles for _ in range(2)] == [0, 1]


def test_repeated_declaration_notifies_the_other_realm_exactly_once(create_two_realm_game):
    game, realm_a, realm_b = create_two_realm_game("peace")
    assert declare_relation(realm_a, realm_b, Relation.WAR, "ann") == declare_relation(
        realm_a, realm_b, Relation.WAR, "ann"
    )
    [event] = game.events.filter(kind="relation_declared", audience__contains=f",{realm_b.pk},")
    assert (event.data["relation"], event.data["effective_turn"], event.actor) == ("war", 2, "ann")


def test_raising_needs_an_offer_and_its_acceptance(create_two_realm_game, play_next_turn):
    game, realm_a, realm_b = create_two_realm_game("war")
    with pytest.raises(ConflictError, match="must lower"):
        declare_relation(realm_a, realm_b, Relation.PEACE, "ann")
    offer = offer_relation(realm_a, realm_b, Relation.PEACE, "ann")
    assert play_next_turn(game).battles == 1
    assert accept_treaty_offer(offer, "bob").effective_turn == accept_treaty_offer(offer, "bob").effective_turn == 2
    assert (play_next_turn(game).battles, get_stored_relation(game)) == (0, "peace")


@pytest.mark.parametrize("lapse_cause", ["time", "withdrawal", "declaration"])
def test_lapsed_offer_cannot_be_accepted(create_two_realm_game, play_next_turn, lapse_cause):
    game, realm_a, realm_b = create_two_realm_game("neutral")
    offer = offer_relation(realm_a, realm_b, Relation.ALLIANCE, "ann")
    if lapse_cause == "time":
        play_next_turn(game), play_next_turn(game)
    elif lapse_cause == "withdrawal":
        withdraw_treaty_offer(offer, "ann")
    else:
        declare_relation(realm_b, realm_a, Relation.WAR, "bob")
    with pytest.raises(ConflictError, match="not an open offer"):
        accept_treaty_offer(offer, "bob")


def test_agreement_cancels_a_pending_declaration(create_two_realm_game, play_next_turn):
    game, realm_a, realm_b = create_two_realm_game("peace")
    declare_relation(realm_a, realm_b, Relation.WAR, "ann")
    accept_treaty_offer(offer_relation(realm_b, realm_a, Relation.PEACE, "bob"), "ann")
    assert [play_next_turn(game).battles for _ in range(3)] == [0, 0, 0]
    assert get_stored_relation(game) == "peace"


def test_peace_accepted_this_turn_needs_notice_to_break(create_two_realm_game, play_next_turn):
    game, realm_a, realm_b = create_two_realm_game("war")
    accept_treaty_offer(offer_relation(realm_a, realm_b, Relation.PEACE, "ann"), "bob")
    declare_relation(realm_a, realm_b, Relation.WAR, "ann")
    assert (get_effective_relation(game, realm_a, realm_b, 1), get_effective_relation(game, realm_a, realm_b)) == (
        Relation.PEACE,
        Relation.WAR,
    )
    assert [play_next_turn(game).battles for _ in range(2)] == [0, 1]


def test_declaration_to_the_same_realm_is_rejected(create_two_realm_game):
    _, realm_a, _ = create_two_realm_game("neutral")
    with pytest.raises(ValidationError):
        declare_relation(realm_a, realm_a, Relation.WAR, "ann")
