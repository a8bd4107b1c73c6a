import json
from pathlib import Path

import pytest

from realmwar.analysis.sides import analyze_sides
from tests.support.worlds import parse_world_file

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["world"]["name"] for case in CASES])
def test_recorded_world_forms_the_expected_confrontations(case):
    regions = analyze_sides(parse_world_file(case["world"]), b"secret")["regions"]
    actual = {
        region["region"]: [
            {
                "attackers": confrontation["attackers"],
                "defenders": confrontation["defenders"],
                "units": sorted(confrontation["units"]),
            }
            for confrontation in region["confrontations"]
        ]
        for region in regions
    }
    assert actual == case["confrontations"]
