"""The enumerations and limits that the API publishes."""

from tests.api.scenario import GAME_PATH


def test_the_enumerations_are_in_order(scenario):
    constants = scenario.captain.get(f"{GAME_PATH}constants/")
    assert constants["stances"] == ["evasive", "defensive", "normal", "aggressive", "murderous"]
    assert constants["relations"] == ["hatred", "war", "neutral", "peace", "alliance", "federation"]
    assert constants["on_field_states"] == ["steady", "shaken", "routed"]


def test_a_plan_accepts_each_order_with_the_published_goal_requirement(scenario):
    plan_orders = scenario.ruler.get(f"{GAME_PATH}constants/")["plan_orders"]
    assert set(plan_orders.values()) == {"required", "optional", "none"}
    for order, requirement in plan_orders.items():
        for goal, invalid_requirement in (({}, "required"), ({"to_x": 0, "to_y": 500}, "none")):
            plan = {"units": [{"key": "aldor1", "order": order} | goal]}
            expected_status = 400 if requirement == invalid_requirement else 200
            scenario.ruler.put(f"{GAME_PATH}plans/test/", plan, status=expected_status)


def test_the_published_page_size_is_the_largest_accepted(scenario):
    page_size = scenario.ruler.get(f"{GAME_PATH}constants/")["limits"]["page_size"]
    scenario.ruler.get(f"{GAME_PATH}units/?limit={page_size}")
    scenario.ruler.get(f"{GAME_PATH}units/?limit={page_size + 1}", status=400)
