"""Fit cubic Béziers to points. A point is a complex number, and a tangent one of length 1."""

import numpy as np

from glyphfill_daemon.geometry.raster import Array

Segment = tuple[complex, ...]  # two points for a line, four for a curve

_SAMPLES = 20


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def fit(
    points: Array, leave: complex | None, arrive: complex | None, tolerance: float
) -> list[Segment]:
    """As few segments as stay within the tolerance. A tangent of None is free, as at a corner."""
    start, end = complex(points[0]), complex(points[-1])
    if len(points) < 3 or _is_line(points, leave, arrive, tolerance):
        return [(start, end)]
    curve, error, worst = _one_curve(points, leave, arrive)
    if error < tolerance or len(points) < 10:
        return [curve]
    worst = min(max(worst, len(points) // 4), 3 * len(points) // 4)
    reach = min(max(len(points) // 12, 3), worst, len(points) - 1 - worst)
    tangent = unit(complex(points[worst + reach] - points[worst - reach]))
    first = fit(points[: worst + 1], leave, tangent, tolerance)
    if len(first[-1]) == 2:
        tangent = unit(first[-1][1] - first[-1][0])
    return first + fit(points[worst:], tangent, arrive, tolerance)


def _is_line(
    points: Array, leave: complex | None, arrive: complex | None, tolerance: float
) -> bool:
    along = unit(complex(points[-1] - points[0]))
    if any(tangent and (tangent / along).real < 0.9995 for tangent in (leave, arrive)):
        return False
    return bool(np.abs(((points - points[0]) / along).imag).max() < 0.6 * tolerance)


def _one_curve(
    points: Array, leave: complex | None, arrive: complex | None
) -> tuple[Segment, float, int]:
    """Least squares on the distance across the curve, which converges in a few rounds.

    Matching area and moment (Levien 2021) is better on exact input, but trusts the end tangents,
    and a trace's are noisy. Returns the curve, its greatest error, and the index where that is.
    """
    start, end = complex(points[0]), complex(points[-1])
    along = np.abs(np.diff(points)).cumsum()
    length = float(along[-1])
    index = np.arange(1, len(points) - 1, len(points) // _SAMPLES + 1)
    goals, t = points[index], along[index - 1] / length
    # A handle is a sum of directions: its tangent alone or, at a corner, both axes.
    out = np.array([leave] if leave else [1, 1j], complex)
    back = np.array([-arrive] if arrive else [1, 1j], complex)
    first = (leave or unit(complex(points[len(points) // 4 + 1]) - start)) * length / 3
    second = (
        (-arrive if arrive else unit(complex(points[-2 - len(points) // 4]) - end)) * length / 3
    )
    usual = np.concatenate([(first / out).real, (second / back).real])
    ridge = 2e-4 * np.eye(len(usual))
    for turn in range(4):
        s = 1 - t
        near, far = 3 * s * s * t, 3 * s * t * t
        base = (s**3 + near) * start + (far + t**3) * end
        speed = 3 * s * s * first + 6 * s * t * (end + second - start - first) - 3 * t * t * second
        speed += 1e-9
        turned = np.abs(speed) / speed  # multiplying by this lays the curve along the real axis
        miss = (goals - base - near * first - far * second) * turned
        if turn == 3:
            break
        terms = np.concatenate([near * out[:, None], far * back[:, None]]) * turned
        wanted = (goals - base) * turned
        normal = terms.imag @ terms.imag.T + 0.02 * terms.real @ terms.real.T + ridge
        pull = terms.imag @ wanted.imag + 0.02 * terms.real @ wanted.real + ridge @ usual
        amounts = np.linalg.solve(normal, pull)
        # Longer handles make bumps and loops; shorter ones make corners.
        least = [0.08 * length if tangent else -np.inf for tangent in (leave, arrive)]
        amounts = amounts.clip(np.repeat(least, (len(out), len(back))))
        first, second = complex(amounts[: len(out)] @ out), complex(amounts[len(out) :] @ back)
        first, second = (unit(h) * min(abs(h), 0.65 * length) for h in (first, second))
        slide = ((goals - base - near * first - far * second) * turned).real / np.abs(speed)
        t = (t + slide.clip(-0.2, 0.2)).clip(0, 1)
    errors = np.hypot(miss.imag, 0.3 * miss.real)
    curve = (start, start + first, end + second, end)
    return curve, float(errors.max()), int(index[errors.argmax()])
