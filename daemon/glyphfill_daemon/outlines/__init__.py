"""Make a glyph's final contours: the designer's put on the grid, and any other ink traced."""
