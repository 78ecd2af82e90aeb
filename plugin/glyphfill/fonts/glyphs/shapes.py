"""What the shapes of a layer in a Glyphs file are. Format 4 has some that are no ink."""

from typing import Any

Shape = dict[str, Any]

# By a node's first letter. Only Glyphs can draw the rest: Hobby, spiral and quartic curves.
NODE_TYPES = {"m": "line", "l": "line", "c": "curve", "q": "qcurve", "o": "offcurve"}


def shapes_of(layer: dict[str, Any]) -> list[Shape]:
    return [shape for key in ("shapes", "paths", "components") for shape in layer.get(key, [])]


def is_outline(shape: Shape) -> bool:
    """A path or a component, and not a group or an image."""
    return bool({"nodes", "ref", "name"} & shape.keys())


def inked(shapes: list[Shape]) -> list[bool]:
    """For each, whether it is an outline that neither is hidden nor lies in a hidden group."""
    groups = {shape["groupId"]: shape for shape in shapes if "groupId" in shape}

    def is_hidden(shape: Shape) -> bool:
        attributes = shape.get("attr", {})
        for _ in groups:  # at most this deep, even if they form a loop
            if not attributes.get("hidden") and attributes.get("group") in groups:
                attributes = groups[attributes["group"]].get("attr", {})
        return bool(attributes.get("hidden"))

    return [is_outline(shape) and not is_hidden(shape) for shape in shapes]


def is_smooth(flags: str) -> bool:
    """The letters after a node's type also say whether it is locked, and how it is aligned."""
    return "s" in flags[1:] or "t" in flags[1:]


def has_new_curves(shape: Shape) -> bool:
    nodes = (node for node in shape.get("nodes", []) if isinstance(node, list))
    return any(node[2][0] not in NODE_TYPES for node in nodes)
