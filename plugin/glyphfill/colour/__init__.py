"""Read and write a font's colour layers and pictures."""
