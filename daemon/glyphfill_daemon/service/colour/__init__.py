"""Colour the glyphs of a fill."""
