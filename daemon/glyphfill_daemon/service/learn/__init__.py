"""Adapt the models to one font, and store the result."""
