import json

import pytest
import yaml

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Range
from deadheat.formats.spaces.read import read_space

CONTENT = {
    "hyperparameters": [
        {"type": "categorical", "name": "a:b", "choices": ["x", "7", None], "default_value": "7"},
        {"type": "categorical", "name": "flag", "choices": [True, False], "default": False},
        {"type": "ordinal", "name": "heat", "sequence": ["cold", "warm", "hot"]},
        {"type": "constant", "name": "k", "value": 3},
        {"type": "uniform_int", "name": "n", "lower": 0, "upper": 8, "q": 2, "default": 4},
        {"type": "normal_float", "name": "r", "lower": 1e-5, "upper": 10, "log": True},
    ],
    "conditions": [
        {"type": "GT", "child": "flag", "parent": "heat", "value": "cold"},
        {"type": "NEQ", "child": "r", "parent": "flag", "value": False},
    ],
    "forbiddens": [
        {"type": "RELATION_EQ", "left": "n", "right": "k"},
        {
            "type": "AND",
            "clauses": [
                {"type": "IN", "name": "a:b", "values": ("x", None)},
                {"type": "CLAUSE_GE", "name": "n", "value": 6},
            ],
        },
    ],
}


@pytest.mark.parametrize(("name", "dump"), [("x.json", json.dumps), ("x.yaml", yaml.dump)])
def test_types_defaults_conditions_and_forbidden_clauses(tmp_path, name, dump):
    (tmp_path / name).write_text(dump(CONTENT))
    space, defaults = read_space(tmp_path / name)
    assert space.complete({}, defaults) == {"a:b": "7", "heat": "cold", "k": 3, "n": 4, "r": 0.01}
    assert space.by_name["r"].domain == Range(1e-5, 10, log=True)
    assert space.by_name["n"].domain.values == (0, 2, 4, 6, 8)
    hot = space.complete({"heat": "hot", "n": 6}, defaults)
    assert hot["flag"] is False and "r" not in hot
    with pytest.raises(DeadheatError, match="forbidden"):
        space.complete({"a:b": "None", "n": 6}, defaults)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "cannot be parsed"),
        ("x: {range: [0, 1]}", "no `hyperparameters`"),
        ("hyperparameters: []", "there is no parameter"),
        ("hyperparameters: [3]", r"hyperparameters\[1\]: it has no `name`"),
        ("hyperparameters: [{name: x, type: uniform}]", "no type 'uniform'"),
        ("hyperparameters: [{name: x, type: normal_int, mu: 1}]", "x has no bounds"),
        ("hyperparameters: [{name: x, type: constant, value: [1]}]", "no single value"),
    ],
)
def test_a_mistake_is_placed(tmp_path, text, message):
    (tmp_path / "x.yml").write_text(text)
    with pytest.raises(DeadheatError, match=f"x.yml: .*{message}"):
        read_space(tmp_path / "x.yml")
