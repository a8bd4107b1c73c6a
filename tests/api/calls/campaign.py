from tests.api.scenario import GAME_MEMBERS, GAME_PATH, ApiCall

RULERS = "ruler acting"
SYSTEMS = ("movement", "economy", "commanders", "intelligence", "supply")
MARCH = {"march": [{"commander": "kay", "destination": "camp", "units": ["aldor1"]}]}


def enable_campaign(scenario):
    """Enable the campaign systems. Brenn's and Cael's values depend on the unit count, which Aldor cannot see."""
    hidden_value = scenario.game.units.count()
    commanders = [
        {"key": "kay", "realm": "aldor", "region": "ford"},
        {"key": "bors", "realm": "brenn", "region": "far", "skill": hidden_value, "seniority": hidden_value},
        {"key": f"cael-{hidden_value}", "realm": "cael", "region": "camp", "risk": 1 + hidden_value % 3},
    ]
    patch = {
        "rules": {"campaign": {system: {"enabled": True} for system in SYSTEMS}},
        "commanders": commanders,
        "realms": [{"key": "brenn", "treasury": 10_000 * hidden_value}],
        "regions": [{"key": "far", "devastation": hidden_value, "loyalty": 90 + hidden_value}],
        "spies": [{"realm": "brenn", "region": "camp"}] * (hidden_value % 2 == 0)
        + [{"realm": "cael", "region": "ford"}],
    }
    scenario.master.patch(f"{GAME_PATH}world/", patch)


def submit_campaign_orders(scenario):
    enable_campaign(scenario)
    scenario.ruler.post(f"{GAME_PATH}orders/", MARCH)
    scenario.rival.post(
        f"{GAME_PATH}orders/", {"rank": [{"commander": "bors", "seniority": scenario.game.units.count()}]}
    )


def play_campaign_turn(scenario):
    submit_campaign_orders(scenario)
    scenario.play_next_turn(scenario.game)


CALLS = [
    ApiCall("read_campaign", GAME_MEMBERS),
    ApiCall("read_campaign", GAME_MEMBERS, prepare=submit_campaign_orders),
    ApiCall("read_campaign", GAME_MEMBERS, query="affairs=false", prepare=enable_campaign),
    ApiCall("list_provinces", GAME_MEMBERS, prepare=enable_campaign),
    ApiCall("list_commanders", f"rival {RULERS} master", prepare=submit_campaign_orders),
    ApiCall("read_commander", f"{RULERS} master", {"key": "kay"}, prepare=submit_campaign_orders),
    ApiCall("read_commander", "rival master", {"key": "bors"}, prepare=enable_campaign),
    ApiCall("list_orders", f"rival {RULERS} master", prepare=submit_campaign_orders),
    ApiCall("give_campaign_orders", RULERS, body=MARCH, prepare=enable_campaign, invalid_for="rival"),
    ApiCall("check_campaign_orders", RULERS, body=MARCH, prepare=enable_campaign, invalid_for="rival"),
    ApiCall(
        "check_campaign_orders",
        "",
        body={"disband": [{"unit": "cael2"}]},
        prepare=enable_campaign,
        invalid_for=f"rival {RULERS}",
    ),
    ApiCall("withdraw_campaign_order", RULERS, query="kind=march&subject=kay", prepare=submit_campaign_orders),
    ApiCall("read_turn_report", f"rival {RULERS}", {"turn": 2}, prepare=play_campaign_turn),
]
