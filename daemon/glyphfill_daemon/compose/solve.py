"""Solve a draft stroke by stroke: for the character's form, and for its finish."""

from collections.abc import Iterator

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose import clearance, joins
from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.spacing import evenly
from glyphfill_daemon.compose.tips import tips
from glyphfill_daemon.geometry.arrays import Vectors
from glyphfill_daemon.geometry.edge import AXES

# The content font shows how a part differs between two characters. A large difference is the
# character's, and is taken over. Of the first few pixels, which are its own taste, only a share is.
TASTE_PX, TASTE_OF_COMPONENT, TASTE_OF_GROUP = 8.0, 0.35, 0.9
QUIRKS = 1.0  # how much is undone of their growing with a piece
_ANALOGY = 0.1  # the weight, for every fourth point
_MOST_PX = 30
ADAPTING = 3.0  # how much freer strokes are for that than for their finish
FINISHING = 0.4  # pieces are in place by then, so it is strokes that give way
ROUNDS = 4


def adapt(draft: Draft) -> Draft:
    """Each stroke changes as the content font changes it, and loose strokes meet their hosts."""
    system = System(draft, of_strokes=ADAPTING)
    system.require([*_analogy(system), *joins.held(system, joins.holds(system))])
    system.meet()
    ends = tips(system)
    for _ in range(2 * bool(ends)):
        system.meet(joins.buried(system, ends))
    return system.result()


def finish(draft: Draft) -> Draft:
    """The least change by which joins are sound, and strokes that are apart keep their white."""
    system = System(draft, of_pieces=FINISHING, may_thin=True)
    ends = tips(system)
    gaps = clearance.wanted_gaps(system, ends)
    holds = joins.holds(system, gaps)
    system.require([*joins.held(system, holds), *evenly(system)])
    for _ in range(ROUNDS):
        before = system.edge.points
        system.meet(
            [
                *joins.buried(system, ends),
                *clearance.apart(system, gaps),
                *clearance.inside_face(system),
            ]
        )
        if np.abs(system.edge.points - before).max() < 0.4:
            break
    moves = joins.squared_off(system, ends) + joins.tucked_in(system, holds)
    return system.result(joins.drawn_back(system, ends, moves), finished=True)


def _analogy(system: System) -> Iterator[Demands]:
    for piece, first in zip(system.draft.pieces, system.firsts, strict=False):
        source, target, lifted = piece.step.source, piece.step.target, piece.lifted
        if source is None or len(source.strokes) != len(target.strokes):
            continue
        stroke, line, reverse = piece.pairs.T
        wanted = target.skeleton.lines[stroke]
        wanted[reverse == 1] = wanted[reverse == 1, ::-1]
        change = np.zeros_like(lifted.lines)
        change[line] = wanted - source.laid_over(
            target, source.skeleton.lines[lifted.strokes[line]]
        )
        taste = TASTE_OF_COMPONENT if piece.step.is_component else TASTE_OF_GROUP
        change = (change - (1 - taste) * change.clip(-TASTE_PX, TASTE_PX)).clip(-_MOST_PX, _MOST_PX)
        change -= QUIRKS * _enlarged_quirks(piece, source)
        points = np.arange(0, len(lifted.line), 4)
        moves = change[lifted.line[points], np.rint(lifted.along[points]).astype(int)]
        ways = AXES.repeat(len(points), 0)
        yield system.move(np.concatenate([points, points]) + first, ways, moves.T.ravel(), _ANALOGY)


def _enlarged_quirks(piece: Piece, source: Part) -> Vectors:
    """Strokes lie a little off the content font's in any glyph. How much more, once enlarged."""
    lifted = piece.lifted
    centre, size = lifted.box
    plain = (source.skeleton.lines[lifted.strokes] - source.centre) * (size / source.size) + centre
    return ((lifted.lines - plain) * (piece.scale - 1).clip(0)).clip(-_MOST_PX, _MOST_PX)
