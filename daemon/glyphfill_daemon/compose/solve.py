"""Solve a draft stroke by stroke: for the character's form, the model's layout, and its finish."""

from collections.abc import Iterator

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose import clearance, joins
from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.settle import settle
from glyphfill_daemon.compose.spacing import evenly
from glyphfill_daemon.compose.tips import tips
from glyphfill_daemon.geometry.arrays import Image, Vectors
from glyphfill_daemon.geometry.edge import AXES
from glyphfill_daemon.geometry.flow import flow
from glyphfill_daemon.geometry.raster import CANVAS_PX, shrink

# The content font shows how a part differs between two characters. A large difference is the
# character's, and is taken over. Of the first few pixels, which are its own taste, only a share is.
TASTE_PX, TASTE_OF_COMPONENT, TASTE_OF_GROUP = 8.0, 0.35, 0.9
QUIRKS = 1.0  # how much is undone of their growing with a piece
_ANALOGY = 0.1  # the weight, for every fourth point
_MOST_PX = 30
ADAPTING = 3.0  # how much freer strokes are for that than for their finish
LAYOUT = 0.08  # the weight of the model's image, for every third point
REACHING, OUTER_PX = 0.5, 12.0  # the weight of keeping the nodes that lie so near the outside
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


def lay_out(draft: Draft, layout: Image) -> Draft:
    """Move each piece, and then each stroke, towards where the model's small image has it."""
    if draft.habits.flat:  # the model takes that for the style, and squashes every glyph
        return draft
    system = System(settle(draft, layout))
    system.meet(
        [
            *joins.held(system, joins.holds(system)),
            *evenly(system),
            *_reaching(system, draft),
            _towards(system, layout),
        ]
    )
    return system.result()


def finish(draft: Draft) -> Draft:
    """The least change by which joins are sound, and strokes that are apart keep their white."""
    system = System(draft, of_pieces=FINISHING)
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


def _reaching(system: System, placed: Draft) -> Iterator[Demands]:
    """Tips fade out in the model's image, so by itself it would shrink the glyph."""
    before = np.concatenate([piece.edge.points for piece in placed.pieces])
    for axis in (0, 1):
        at = before[:, axis]
        outermost = np.flatnonzero(np.minimum(at - at.min(), at.max() - at) < OUTER_PX)
        outermost = outermost[system.edge.t[outermost] == 0]
        way = np.sign(at[outermost] - at.mean())
        by = way * (at - system.edge.points[:, axis])[outermost]
        yield system.move(outermost, way[:, None] * AXES[axis], by, REACHING, at_least=True)


def _towards(system: System, layout: Image) -> Demands:
    """Each edge goes towards the nearest like edge of the model's image."""
    points = np.arange(0, len(system.edge.points), 3)
    ink = shrink(system.draft.render()[0])
    field = flow(layout * np.float32(ink.sum() / max(layout.sum(), 1)), ink) * (
        CANVAS_PX / len(layout)
    )
    x, y = (
        (system.edge.points[points] * (len(layout) / CANVAS_PX))
        .astype(int)
        .clip(0, len(layout) - 1)
        .T
    )
    normals = system.edge.normals[points]
    return system.move(points, normals, (field[y, x] * normals).sum(1), LAYOUT)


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
