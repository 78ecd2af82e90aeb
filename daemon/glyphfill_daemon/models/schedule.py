"""The noise schedule that training and sampling share."""

import numpy as np
from diffusers.schedulers.scheduling_ddim import DDIMScheduler

LEVELS = 1000
# Ink is two-valued and wide, so a glyph shows through noise that would hide a photograph.
# The cosine schedule is shifted towards more noise by this factor (Hoogeboom et al. 2023).
_SHIFT = 3.0


def scheduler() -> DDIMScheduler:
    """With `eta=1` its steps are DDPM's, and unlike DDPMScheduler it takes the caller's noise."""
    angle = np.arange(1, LEVELS + 1) / LEVELS * (np.pi / 2 - 1e-3)
    signal = np.concatenate([[1], 1 / (1 + (_SHIFT * np.tan(angle)) ** 2)])
    return DDIMScheduler(
        LEVELS,
        trained_betas=1 - signal[1:] / signal[:-1],
        prediction_type="sample",
        timestep_spacing="trailing",
    )
