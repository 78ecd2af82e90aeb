"""Which glyphs are drawn, generated or missing, and what the designer has decided."""
