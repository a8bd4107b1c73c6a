"""Small world files for the console's tests."""


def make_frontier_world(base_ruleset="campaign", format_name=str.title):
    """Return a world file in which Aldor is at war with Brenn and Cael, and shares the ford with Brenn's units.

    Aldor has one more unit at the keep. `format_name` maps each key to its display name.
    """

    def make_entity(key, **fields):
        return {"key": key, "name": format_name(key)} | fields

    def make_infantry(key, realm, region, men=300, **fields):
        return make_entity(key, realm=realm, region=region, type="heavy_infantry", men=men) | fields

    def make_commander(key, realm, region):
        return make_entity(key, realm=realm, region=region, risk=3, loyalty=10, health=10)

    regions = {"ford": ("aldor", 0, 0), "keep": ("aldor", -30, 0), "mill": ("aldor", -30, 30), "moor": ("cael", 30, 30)}
    world_file = {
        "name": format_name("frontier"),
        "rules": {"base": base_ruleset},
        "realms": [make_entity(key) for key in ("aldor", "brenn", "cael")],
        "relations": [{"between": ["aldor", enemy], "relation": "war"} for enemy in ("brenn", "cael")],
        "regions": [make_entity(key, owner=owner, x=x, y=y) for key, (owner, x, y) in regions.items()],
        "routes": [{"from": "keep", "to": destination, "points": 4} for destination in ("ford", "mill")],
        "units": [
            make_infantry("spears", "aldor", "ford", stance="defensive", captain="Kay"),
            make_infantry("pikes", "aldor", "ford", stance="defensive"),
            make_infantry("guard", "aldor", "keep"),
            make_infantry("axes", "brenn", "ford", stance="defensive"),
            make_infantry("swords", "brenn", "ford", stance="defensive"),
            make_infantry("raiders", "cael", "moor"),
        ],
    }
    if base_ruleset == "campaign":
        world_file["commanders"] = [
            make_commander("marshal", "aldor", "ford"),
            make_commander("warden", "aldor", "keep"),
            make_commander("thane", "brenn", "ford"),
        ]
    return world_file


def make_forced_battle_world(**options):
    """Return `make_frontier_world(**options)`, changed so that Aldor attacks and neither side can decline battle."""
    world_file = make_frontier_world(**options)
    world_file["units"][1]["stance"] = "normal"
    world_file["rules"] |= {"campaign": {"engagement": {"enabled": False}}}
    return world_file
