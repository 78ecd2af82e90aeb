"""Write a font's proof."""

from pathlib import Path

from glyphfill.commands.proof import pdf, web
from glyphfill.commands.proof.contents import Contents
from glyphfill.contract.errors import InputError
from glyphfill.fonts.opening import Source
from glyphfill.fonts.outputs import Output
from glyphfill.jobs.job import OnProgress
from glyphfill.jobs.scoring import Scorer

_RENDER = {".html": web.render, ".htm": web.render, ".pdf": pdf.render}


def write(
    source: Source, output: Path, text: str | None, force: bool = False, progress: OnProgress = None
) -> str:
    """Replaces an earlier proof. Returns what to tell the user."""
    if not (render := _RENDER.get(output.suffix.lower())):
        raise InputError(f"The proof must be an .html or a .pdf, not {output}.")
    target = Output(output, force, source.place.is_private())
    target.check()
    families = []
    for family in source.families:
        family.look()
        font = Scorer().as_scored(family.survey(), progress)
        if font.generated():
            families.append(Contents.of(family, font, text))
    if not families:
        raise InputError("The font has no generated glyphs to proof. Run `glyphfill fill` first.")
    target.write(render(source.place.source.name, families))
    cards = [card for family in families for card in family.cards]
    return (
        f"Wrote {output}: {len(cards):,} generated, {sum(bool(c.doubt) for c in cards):,} doubtful."
    )
