"""Send a request to the daemon, write its glyphs into the font, and report."""
