"""A font that is open in an editor or a script."""
