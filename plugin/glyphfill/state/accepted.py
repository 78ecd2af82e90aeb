"""Tell the references that were only accepted from those that the designer has worked on."""

from glyphfill.state import drawing
from glyphfill.state.notes import Judgement, Notes
from glyphfill.state.outline_match import Move
from glyphfill.state.survey import Survey


def only_accepted(font: Survey, notes: Notes) -> set[str]:
    """Those whose outlines are still as they were generated, in every master."""
    return {
        char
        for char, judgement in notes.verdicts.items()
        if judgement.outlines and char in font.references and _is_unedited(font, char, judgement)
    }


def _is_unedited(font: Survey, char: str, judgement: Judgement) -> bool:
    then = list(judgement.outlines)
    if font.hashes(char) == then:
        return True
    if font.em == judgement.em or min(font.em, judgement.em) <= 0:
        return False
    scaling = Move(font.em / judgement.em)
    return [drawing.fingerprint(scaling.undone(each)) for each in font.references[char]] == then
