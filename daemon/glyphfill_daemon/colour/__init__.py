"""Paint a finished shape with the effect that coloured references show."""
