"""Compile a source into a font to install."""
