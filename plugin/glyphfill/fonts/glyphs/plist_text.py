"""Take OpenStep property lists apart as text, so that what we do not change keeps its bytes."""

import re
from typing import Any

import openstep_plist

_STRING = r'"(?:\\.|[^"\\])*+"'
_TUPLE = rf'\((?:[^(){{}}"]++|{_STRING})*+\)'
# A list of nodes passes as one token, so that a large font has far fewer to scan.
_TOKEN = re.compile(rf'{_STRING}|\((?:[^(){{}}"]++|{_STRING}|{_TUPLE})*+\)|[(){{}},;]', re.DOTALL)


def _pieces(text: str, separator: str) -> list[str]:
    """What stands between the outer brackets, cut at its own separators."""
    inner = text.strip()[1:-1]
    pieces, start, depth = [], 0, 0
    for token in _TOKEN.finditer(inner):
        match token[0]:
            case "(" | "{":
                depth += 1
            case ")" | "}":
                depth -= 1
            case mark if mark == separator and not depth:
                pieces.append(inner[start : token.start()])
                start = token.end()
    if depth or text.strip()[:1] + text.strip()[-1:] not in ("()", "{}"):
        raise ValueError("its brackets do not match")
    return [*pieces, inner[start:]]


def items(text: str) -> list[str]:
    return [piece.strip() for piece in _pieces(text, ",") if piece.strip()]


def entries(text: str) -> dict[str, str]:
    """Keys are left as they are spelled."""
    pairs = (piece.split("=", 1) for piece in _pieces(text, ";") if piece.strip())
    return {key.strip(): value.strip() for key, value in pairs}


def array(texts: list[str], last_comma: bool = False) -> str:
    return "(\n" + ",\n".join(texts) + "," * last_comma + "\n)" if texts else "(\n)"


def changed(text: str, changes: dict[str, str | None]) -> str:
    """A dictionary with some values replaced, or dropped for None."""
    merged = entries(text) | changes
    keys = sorted(merged, key=lambda key: key.strip('"'))
    return "{\n" + "".join(f"{k} = {merged[k]};\n" for k in keys if merged[k] is not None) + "}"


def load(text: str, numbers: bool = True) -> Any:
    return openstep_plist.loads(text, use_numbers=numbers)


def quoted(value: Any) -> str:
    """With every string in quotes, so that no reader takes a hash such as 12e45 for a number."""
    if isinstance(value, dict):
        return changed("{}", {quoted(str(key)): quoted(each) for key, each in value.items()})
    if isinstance(value, list):
        return array(list(map(quoted, value)))
    text = dump(value)
    return f'"{text}"' if isinstance(value, str) and text[0] != '"' else text


def dump(value: Any) -> str:
    return openstep_plist.dumps(value, unicode_escape=False, indent=0, single_line_tuples=True)
