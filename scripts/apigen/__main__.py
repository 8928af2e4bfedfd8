"""Rewrites the generated files. Run `python3 -m scripts.apigen` in the repository's root."""

from pathlib import Path

from .render import files

root = Path(__file__).parents[2]
for name, text in files().items():
    (root / name).write_text(text)
