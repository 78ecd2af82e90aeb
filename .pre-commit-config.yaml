# The hooks use the tools in .venv, so that they agree with `make lint`.
repos:
  - repo: local
    hooks:
      - id: format
        name: format
        entry: make format
        language: system
        types: [python]
        pass_filenames: false
      - id: lint
        name: lint
        entry: make lint
        language: system
        types_or: [python, toml]
        pass_filenames: false
