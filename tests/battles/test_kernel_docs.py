"""The kernel's documentation matches its source."""

import ast
import re
from itertools import pairwise
from pathlib import Path

from realmwar.battles import kernel
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState
from realmwar.battles.kernel.layout.block import Block

KERNEL_DIRECTORY = Path(kernel.__file__).parent
GUIDE_PATH = Path(__file__).parents[2] / "docs" / "kernel.md"
FUNCTIONS = {
    node.name: node
    for path in KERNEL_DIRECTORY.glob("*.py")
    for node in ast.parse(path.read_text()).body
    if isinstance(node, ast.FunctionDef)
}
RECORD_TYPES = {"army": ArmyState, "battle": BattleState}
OUTPUT_VARIABLES = {"entry", "frame", "header"}


def find_calls(node):
    """Return the names of the kernel functions that `node` calls directly, in source order."""
    names = [child for child in ast.walk(node) if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Load)]
    return [name.id for name in sorted(names, key=lambda name: (name.lineno, name.col_offset)) if name.id in FUNCTIONS]


def find_written_fields(node):
    """Return the fields that `node` and its callees assign: `army.*`, `battle.*`, and a block's without a prefix."""
    fields = set().union(*(find_written_fields(FUNCTIONS[name]) for name in set(find_calls(node))))
    for child in ast.walk(node):
        if isinstance(child, ast.Attribute) and isinstance(child.ctx, ast.Store):
            variable = ast.unparse(child.value)
            if variable not in OUTPUT_VARIABLES:
                assert child.attr in RECORD_TYPES.get(variable, Block).__annotations__, ast.unparse(child)
                fields.add(f"{variable}.{child.attr}" if variable in RECORD_TYPES else child.attr)
    return fields


def build_phase_table():
    """Return a Markdown row for each function that the minute loop calls and that writes a field."""
    minute_loop = next(node for node in ast.walk(FUNCTIONS["fight_battles"]) if isinstance(node, ast.While))
    rows = []
    for name in find_calls(minute_loop):
        fields = sorted(find_written_fields(FUNCTIONS[name]), key=lambda field: ("." in field, field))
        if fields:
            rows.append(f"| `{name}` | {', '.join(fields)} |")
    return rows


def test_guide_lists_the_fields_that_each_phase_writes():
    table = GUIDE_PATH.read_text().partition("| Phase | Writes |\n|---|---|\n")[2].partition("\n\n")[0]
    expected_rows = build_phase_table()
    assert table.splitlines() == expected_rows, "The table in docs/kernel.md should be:\n" + "\n".join(expected_rows)


def test_every_parameter_of_every_kernel_function_is_documented():
    common_parameters = set(re.findall(r"^- `(\w+)`:", kernel.__doc__, re.MULTILINE))
    undocumented = [
        f"{name}({parameter.arg})"
        for name, function in FUNCTIONS.items()
        for parameter in function.args.args
        if not (docstring := ast.get_docstring(function))
        or (parameter.arg not in common_parameters and f"`{parameter.arg}`" not in docstring)
    ]
    assert not undocumented


def test_every_block_field_is_documented():
    module = ast.parse((KERNEL_DIRECTORY / "layout" / "block.py").read_text())
    (block_class,) = (node for node in module.body if isinstance(node, ast.ClassDef))
    documented = [
        field.target.id
        for field, next_node in pairwise(block_class.body)
        if isinstance(field, ast.AnnAssign) and isinstance(next_node, ast.Expr)
    ]
    assert documented == list(Block.__annotations__)
