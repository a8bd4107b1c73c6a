"""Stored turn reports."""

from typing import Any

from realms.models import Game, Realm
from realmwar.campaign.reports.turn_report import TurnReportData
from realmwar.core.errors import NotFoundError


def get_turn_report_data(game: Game, turn: int) -> TurnReportData:
    if (turn_report := game.turn_reports.filter(turn=turn).first()) is None:
        reason = "is not resolved yet" if turn > game.resolved_turn else "had no campaign system on"
        raise NotFoundError(f"there is no report of turn {turn}: it {reason}")
    return turn_report.load_data()


def get_realm_turn_report(realm: Realm, turn: int) -> dict[str, Any]:
    if (report := get_turn_report_data(realm.game, turn).build_realm_report(realm.key)) is None:
        raise NotFoundError(f"{realm} was not in the game in turn {turn}")
    return {"turn": turn} | report
