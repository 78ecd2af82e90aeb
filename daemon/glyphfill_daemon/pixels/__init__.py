"""Glyphs of a pixel face, drawn on its own grid."""
