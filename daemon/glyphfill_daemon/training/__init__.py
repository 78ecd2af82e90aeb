"""Train the models: `faces` of a `corpus` become `examples`, which `run` gives to `trainers`."""
