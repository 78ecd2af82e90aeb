"""The process that draws glyphs. It never opens a designer's font."""
