"""Finds names as people type them: in any case, and without the letters their keyboard lacks."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from boardctl.model.seats import folded

# Latin letters and punctuation. Other scripts are left alone, or 李 would find Alice.
_LATIN = re.compile("[\u0080-\u02ff\u1e00-\u1eff\u2000-\u206f]+")


def names_holding(part: str, names: Iterable[str]) -> list[str]:
    wanted = _plain(part)
    return [name for name in names if wanted in _plain(name)]


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    if name.isascii():
        return folded(name)
    from anyascii import anyascii  # only now, so as not to slow the start of every command

    spelled = _LATIN.sub(lambda found: anyascii(found[0]), folded(name))
    letters = unicodedata.normalize("NFKD", spelled.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
