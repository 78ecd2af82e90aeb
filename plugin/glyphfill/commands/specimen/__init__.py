"""What the proof and the review page both show: outlines, faults, real text and one look."""

from pathlib import Path

THEME = Path(__file__).with_name("theme.css")
