"""A page or a PDF that shows the generated glyphs."""
