"""Check stored data before use. A crash, a merge or a script may have damaged any of it."""

import json
from pathlib import Path
from typing import Any

_LARGEST = 2**63


def loads(text: str | bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def load(path: Path) -> Any:
    """None if it is absent, unreadable or not JSON."""
    try:
        return loads(path.read_bytes())
    except OSError:
        return None


def fits(value: Any, shape: Any) -> bool:
    """Whether a value is as an example describes it. A shape is one of these:

    | `float`             | a finite number                          |
    | another type        | a value of that type                     |
    | `[shape]`           | a list of any length                     |
    | `(shape, shape)`    | a list of exactly these                  |
    | `{str: shape}`      | a dictionary with any keys               |
    | `{"key": shape}`    | a dictionary with at least these keys    |
    | a function          | a value that it returns true for         |
    """
    if shape is float:
        return isinstance(value, int | float) and abs(value) < _LARGEST
    if isinstance(shape, type):
        return isinstance(value, shape)
    if isinstance(shape, list):
        return isinstance(value, list | tuple) and all(fits(each, shape[0]) for each in value)
    if isinstance(shape, tuple):
        same_length = isinstance(value, list | tuple) and len(value) == len(shape)
        return same_length and all(map(fits, value, shape))
    if not isinstance(shape, dict):
        return bool(shape(value))
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(fits(each, shape[str]) for each in value.values())
    return all(key in value and fits(value[key], each) for key, each in shape.items())


def is_count(value: Any) -> bool:
    return isinstance(value, int) and 0 <= value < _LARGEST
