"""`realmwar battle --interactive`.

Random numbers are counter-based, so a rerun of a battle is identical up to the first difference in its input. An order
typed at some minute becomes a plan event for that minute, and the battle is simulated again from the start.
"""

from typing import Any

from cli.battle_display import print_battlefield, print_timeline
from cli.terminal import print_line
from realmwar.analysis.battle_simulation import run_recorded_scenario
from realmwar.battles.plans.event_parser import parse_event_blocks
from realmwar.core.errors import ValidationError, format_unknown_name
from realmwar.formats.battle_files.reader import BattleScenario, parse_scenario
from realmwar.formats.documents import Document

HELP_TEXT = """\
next [N]                 fight one minute, or N (so does an empty line)
field                    show the field and the units
order WHO ORDER [WHERE]  order a unit or a formation; WHERE is X Y, a feature, or the unit to support
end                      fight to the end
quit                     leave"""
TYPED_ORDER_ID_PREFIX = "typed-at-minute-"


class BattleShell:
    def __init__(self, scenario: BattleScenario, seed: int) -> None:
        self.scenario, self.seed, self.minute = scenario, seed, 0
        self.run = run_recorded_scenario(scenario, seed)

    def run_loop(self) -> dict[str, Any] | None:
        """Read commands until the battle ends, and return the run, or None after `quit`. End of input acts as `end`."""
        print_battlefield(self.run["replay"], 0)
        print_line(HELP_TEXT)
        while self.minute < self.run["minutes"]:
            try:
                command, *arguments = input(f"minute {self.minute}> ").split() or ["next"]
            except EOFError:
                command, arguments = "end", []
                print_line()
            if command.lower() in ("quit", "exit", "q"):
                return None
            try:
                self._execute_command(command.lower(), arguments)
            except ValidationError as error:
                print_line(str(error), "red")
        return self.run

    def _execute_command(self, command: str, arguments: list[str]) -> None:
        if command in ("next", "n"):
            if len(arguments) > 1 or not all(argument.isdecimal() and len(argument) < 9 for argument in arguments):
                raise ValidationError("next takes a number of minutes")
            self._advance_minutes(int(arguments[0]) if arguments else 1)
        elif command == "end":
            self._advance_minutes(self.run["minutes"])
        elif command in ("field", "f"):
            print_battlefield(self.run["replay"], self.minute)
        elif command == "order":
            self._give_order(arguments)
        elif command in ("help", "?"):
            print_line(HELP_TEXT)
        else:
            raise ValidationError(
                format_unknown_name("command", command, ("next", "field", "order", "end", "quit", "help"))
            )

    def _advance_minutes(self, minutes: int) -> None:
        start_minute, self.minute = self.minute, min(self.minute + minutes, self.run["minutes"])
        entries = [entry for entry in self.run["timeline"] if start_minute < entry["minute"] <= self.minute]
        print_timeline(
            [entry for entry in entries if not entry.get("plan_event", "").startswith(TYPED_ORDER_ID_PREFIX)]
        )

    def _give_order(self, arguments: list[str]) -> None:
        if not 2 <= len(arguments) <= 4:
            raise ValidationError("give an order like this: order R1 seek_enemy, or order line advance_to 0 -50")
        if any(entry["kind"] == "decided" and entry["minute"] <= self.minute for entry in self.run["timeline"]):
            raise ValidationError("the battle is decided, so orders are not accepted")
        recipient_key, order, *target = arguments
        file, trigger_id = self.scenario.file, f"{TYPED_ORDER_ID_PREFIX}{self.minute}"
        members = [unit.key for unit in file.units if unit.formation == recipient_key]
        fields = (
            ("to_x", "to_y") if len(target) == 2 else ("support_unit" if order.lower() == "support" else "to_feature",)
        )
        result = {
            "trigger_id": trigger_id,
            "command_formation" if members else "command_unit": recipient_key,
            "order": order,
        }
        events = [{block.kind: block.values} for block in parse_event_blocks(file.events)]
        if all(element.id != trigger_id for element in file.parsed_events.elements):
            events.append({"event_trigger": {"id": trigger_id, "minute_reached": str(self.minute)}})
        events.append({"event_result": result | dict(zip(fields, target, strict=False))})
        try:
            self.scenario = parse_scenario(Document(file.model_dump(exclude_unset=True) | {"events": events}))
        except ValidationError as error:
            message = error.issues[0].message
            raise ValidationError(message.partition(": ")[2] if message.startswith("item ") else message) from None
        self.run = run_recorded_scenario(self.scenario, self.seed)
        self._print_acknowledgements(members or [recipient_key], order.lower())

    def _print_acknowledgements(self, keys: list[str], order: str) -> None:
        frame = self.run["replay"]["frames"][self.minute]
        for index, unit in enumerate(self.run["replay"]["units"]):
            if unit["key"] in keys:
                is_obeyed = frame["order"][index] == order
                print_line(
                    f"{unit['key']}: {order}."
                    if is_obeyed
                    else f"{unit['key']} ({frame['state'][index]}) does not obey."
                )
