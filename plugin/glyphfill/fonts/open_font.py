"""A font that is open in fontParts. Saving it is the caller's business."""

from typing import Any

from glyphfill.errors import InputError
from glyphfill.provenance import Result, State, fill_glyph, state_of
from glyphfill.survey import Survey, survey


def _add_anchor(glyph: Any, name: str, x: int, y: int) -> None:
    glyph.appendAnchor(name, (x, y))


class OpenFont:
    def __init__(self, font: Any) -> None:
        if not hasattr(font, "defaultLayer") or not hasattr(font, "getCharacterMapping"):
            raise InputError(
                f"Expected an open fontParts font, not {type(font).__name__}. "
                "Open one with fontParts.world.OpenFont(path)."
            )
        self.layer = font.defaultLayer
        self.known: set[str] = set()

    def survey(self) -> Survey:
        found = survey(self.layer, self.layer.keys())
        self.known = found.names
        return found

    def begin(self) -> None:
        pass

    def insert(self, results: dict[str, Result]) -> set[str]:
        landed, mapping = set(), self.layer.getCharacterMapping()
        for name, result in results.items():
            holders = mapping.get(ord(result.char), ())
            placeholder = name in self.known
            if placeholder:
                empty = all(state_of(self.layer[each]) is State.MISSING for each in holders)
                free = name in holders and empty
            else:
                free = not holders and name not in self.layer
            if free:
                glyph = self.layer[name] if placeholder else self.layer.newGlyph(name)
                fill_glyph(glyph, result, placeholder, _add_anchor)
                glyph.changed()
                landed.add(name)
        return landed
