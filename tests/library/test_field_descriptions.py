import ast
import importlib
import inspect
import itertools
import pkgutil
import sys
from functools import cache

from django.urls import get_resolver

import realmwar
from realmwar.core.field_docstrings import read_field_docstrings
from realmwar.core.schema import Schema


def list_subclasses(base):
    return [subclass for child in base.__subclasses__() for subclass in (child, *list_subclasses(child))]


@cache
def parse_field_docstrings(module_name):
    """Return each class's field docstrings as the `ast` module reads them."""
    return {
        node.name: {
            field.target.id: inspect.cleandoc(statement.value.value)
            for field, statement in itertools.pairwise(node.body)
            if isinstance(field, ast.AnnAssign) and isinstance(statement, ast.Expr)
        }
        for node in ast.walk(ast.parse(inspect.getsource(sys.modules[module_name])))
        if isinstance(node, ast.ClassDef)
    }


def test_the_patterns_read_the_same_docstrings_as_ast_for_every_schema():
    for module in pkgutil.walk_packages(realmwar.__path__, "realmwar."):
        importlib.import_module(module.name)
    assert get_resolver().url_patterns
    description_count = 0
    for schema in list_subclasses(Schema):
        expected = parse_field_docstrings(schema.__module__).get(schema.__name__, {})
        assert read_field_docstrings(schema) == expected, schema
        for name in expected.keys() & schema.model_fields.keys():
            assert schema.model_fields[name].description == expected[name]
            description_count += 1
    assert description_count > 200
