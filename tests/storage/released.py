"""Files that the first release wrote; `released/README.md` says how."""

import shutil
from pathlib import Path

from tests.support import json_lines

FOLDER = Path(__file__).with_name("released")
BACKUP = FOLDER / "backup.zip"


def copy_data(target):
    return shutil.copytree(FOLDER / "data", target)


def printed(name):
    return (FOLDER / "expected" / name).read_text()


def assert_as_printed(text, name):
    """Later releases may add fields."""
    expected = json_lines(printed(name))
    assert _cut_to(json_lines(text), expected) == expected


def _cut_to(value, model):
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: _cut_to(value[key], model[key]) for key in model if key in value}
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(_cut_to, value, model))
    return value
