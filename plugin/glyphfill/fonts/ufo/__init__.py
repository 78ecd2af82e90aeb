"""UFOs: as folders, zipped, or as the masters of a designspace."""
