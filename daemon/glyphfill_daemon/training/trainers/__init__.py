"""The training loop, and each model's losses."""
