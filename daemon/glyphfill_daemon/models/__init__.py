"""The networks, and how to load and run them. Nothing here knows of fonts or outlines."""
