"""Give a piece's stems the widths of their new place, whichever glyph they came from."""

from dataclasses import replace

import numpy as np

from glyphfill_daemon.characters.skeleton import SLANTING, Kind
from glyphfill_daemon.compose.draft import Piece
from glyphfill_daemon.geometry.arrays import Matrix

EVENED = 0.6  # how much is undone of a stem's being odd in its own glyph
_SAME_PLACE = 0.025  # a stroke whose change is this near its piece's keeps in step with it
_TELLING_PX = 100  # of stroke: less says little about a whole piece
_OTHER_THING = 0.3  # as a log: a width that is further off is meant to be
_HAS_STEM = np.transpose(  # for each Kind: whether it has an upright stem, and a level one
    [~SLANTING & (np.array(list(Kind)) != Kind.LEVEL), np.isin(list(Kind), (Kind.LEVEL, Kind.BENT))]
)


def reweighed(piece: Piece, here: Matrix, there: Matrix, drawn: Matrix | None = None) -> Piece:
    """Each matrix has the upright and the level stem of each element of a character.

    `here` and `there` are the logs of what is usual in the wanted character and in the reference.
    `drawn` is what the reference has, or nan where it has no such stem.
    """
    source, target = piece.step.source, piece.step.target
    assert source
    ours, theirs = piece.step.pairs[:, :2].T
    lengths, elements = target.skeleton.lengths[ours], source.skeleton.element[theirs]
    change = here[target.skeleton.element[ours]] - there[elements]  # for each stroke, as logs
    if drawn is not None:
        odd = np.log(drawn[elements]) - there[elements]
        # The neck of a sweep is no thin stem, and a hook is no thick bar.
        telling = np.isfinite(odd) & _HAS_STEM[source.skeleton.kinds[theirs]]
        odd = np.where(telling, odd, 0)
        trust = telling / (1 + (odd / _OTHER_THING) ** 6)
        say = trust * lengths[:, None]
        of_all = (odd * say).sum(0) / (say.sum(0) + _TELLING_PX)
        change -= EVENED * (of_all + trust * (odd - of_all) / 2)
    # Level strokes get thin to make room for each other. Slanting ones change as stems do.
    slanting = SLANTING[target.skeleton.kinds[ours]]
    change[slanting, 1] = change[slanting, 0]

    of_piece = lengths @ change / lengths.sum()
    draws = piece.lifted.draws[:, piece.pairs[:, 1]] * lengths
    of_shapes = draws @ (change - of_piece) / (draws.sum(1, keepdims=True) + 1e-6)
    of_shapes = np.sign(of_shapes) * (np.abs(of_shapes) - _SAME_PLACE).clip(0)
    return replace(piece, weight=np.exp(of_piece), of_shapes=np.exp(of_shapes))
