"""Several masters, filled as one font so that their new glyphs interpolate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from glyphfill.errors import InputError
from glyphfill.job import Host
from glyphfill.provenance import Result, State
from glyphfill.survey import Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb


class Master(Host, Protocol):
    name: str

    def free(self, results: dict[str, Result]) -> set[str]:
        """The names that `insert` would fill just now."""


class Family:
    def __init__(self, masters: Sequence[Master]) -> None:
        """The default master comes first."""
        self.masters = masters

    def survey(self) -> Survey:
        return merge([master.name for master in self.masters], [m.survey() for m in self.masters])

    def begin(self) -> None:
        for master in self.masters:
            master.begin()

    def insert(self, results: dict[str, Result]) -> set[str]:
        """A glyph lands in all its masters or none. If the fill is killed in between, the default
        master has it first, and compilers take the others for sparse."""
        shares = [
            {
                name: replace(result, master=number)
                for name, result in results.items()
                if result.glyph.drawings[number].contours
            }
            for number in range(len(self.masters))
        ]
        going = set(results)
        for master, share in zip(self.masters, shares, strict=True):
            going -= share.keys() - master.free(share)
        for master, share in zip(self.masters, shares, strict=True):
            if batch := {name: result for name, result in share.items() if name in going}:
                going -= batch.keys() - master.insert(batch)
        return going


def merge(names: Sequence[str], masters: Sequence[Survey]) -> Survey:
    for name, master in zip(names, masters, strict=True):
        if not master.references and any(other.references for other in masters):
            raise InputError(
                f"The master {name} has no Han or Hangul glyph to take a style from. "
                "Draw a few there that the other masters have too."
            )
    family = Survey({name for master in masters for name in master.names})
    for char in {char: None for master in masters for char in master.slots}:
        slots = [master.slots.get(char) for master in masters]
        name = next(slot.name for slot in slots if slot)
        family.slots[char] = Slot(name, _state(slots))
        for label, master, slot in zip(names, masters, slots, strict=True):
            if slot.name != name if slot else name in master.names:
                family.hindrances[name] = "its glyph is named differently from master to master"
            elif slot and slot.state is State.DRAWN and not slot.plain:
                family.hindrances[name] = (
                    f"drawn in {label} with components, or with open or quadratic contours"
                )
        if any(char in master.references for master in masters):
            absent = [pb.Drawing()]
            family.references[char] = [master.references.get(char, absent)[0] for master in masters]
    return family


def _state(slots: Sequence[Slot | None]) -> State:
    """Missing while any master lacks it, or has a generated glyph that no longer interpolates."""
    states = {slot.state if slot else State.MISSING for slot in slots}
    stale = State.GENERATED in states and len({slot.structure for slot in slots if slot}) > 1
    if stale or State.MISSING in states:
        return State.MISSING
    return State.DRAWN if State.DRAWN in states else State.GENERATED
