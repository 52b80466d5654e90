"""Small data with the values that other tools give. `ratings.py` and `photos.R` made the files."""

from pathlib import Path

REFERENCES = Path(__file__).parent
