import heapq
import random

from realmwar.campaign.movement.network import TravelMode
from realmwar.campaign.movement.pathfinding import find_shortest_path
from tests.support.worlds import parse_world_file

WORLD_FILE = {
    "regions": [
        {"key": key, "name": name} for key, name in zip("abcde", ["Ash", "Twin", "Twin", "Dale", "Isle"], strict=True)
    ],
    "routes": [
        {"from": "a", "to": "b", "points": 3},
        {"from": "d", "to": "b", "points": 4},
        {"from": "a", "to": "c", "points": 1},
        {"from": "c", "to": "d", "points": 2, "kind": "sea"},
    ],
}


def test_route_command_prints_the_shortest_path_or_an_error(fresh_installation):
    path = fresh_installation.write_world_file(WORLD_FILE)
    assert fresh_installation.run_json_command("route", path, "a", "d") == {
        "points": 3,
        "path": ["a", "c", "d"],
        "kinds": ["land", "sea"],
    }
    assert fresh_installation.run_json_command("route", path, "ash", "Dale", "--by", "land")["path"] == ["a", "b", "d"]
    assert fresh_installation.run_json_command("route", path, "e", "e")["points"] == 0
    assert (
        "no way leads from Ash (a) to Isle (e)"
        in fresh_installation.run_command("route", path, "a", "e", status=2).stderr
    )
    assert "give one of the keys b, c" in fresh_installation.run_command("route", path, "a", "Twin", status=2).stderr


def test_shortest_paths_match_a_reference_dijkstra():
    rng = random.Random(1)
    points_by_edge = {tuple(sorted(rng.sample(range(60), 2))): rng.randint(1, 9) for _ in range(90)}
    routes = [{"from": start, "to": end, "points": points} for (start, end), points in points_by_edge.items()]
    world = parse_world_file({"regions": [{"key": key} for key in range(60)], "routes": routes})
    expected_points, queue = {}, [(0, 0)]
    while queue:
        points, region = heapq.heappop(queue)
        if region not in expected_points:
            expected_points[region] = points
            for edge, edge_points in points_by_edge.items():
                if region in edge:
                    heapq.heappush(queue, (points + edge_points, sum(edge) - region))
    actual_points = {
        end: result[0]
        for end in range(60)
        if (result := find_shortest_path(world.regions, world.routes, 0, end, TravelMode.FREE))
    }
    assert actual_points == expected_points
    assert 1 < len(actual_points) < 60
