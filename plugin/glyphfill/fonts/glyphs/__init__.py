"""Glyphs sources, which are changed as text."""
