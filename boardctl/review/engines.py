"""Chooses the best engine that is installed, knows the variant and fits in memory."""

from pathlib import Path

from boardctl.model.setup import VARIANT_NAMES, Variant
from boardctl.services.engine.failures import EngineError
from boardctl.services.engine.programs import INSTALL, installed
from boardctl.settings import Settings

ORTHODOX_RULES: tuple[Variant, ...] = ("standard", "chess960")
STOCKFISH, FAIRY = "stockfish", "fairy-stockfish"

# Stockfish's program is mostly its network, which it holds in memory about three times over.
_RESIDENT_PER_BYTE = 3
_LEFT_FREE = 64 << 20


def program_for(variant: Variant, settings: Settings) -> str:
    """Its path. With none, it raises EngineError and says what to install."""
    stockfish = installed(STOCKFISH)
    candidates = [
        stockfish if stockfish and _fits(Path(stockfish)) else None,
        installed(FAIRY),
        installed(settings.engine.program),
    ]
    if (chosen := settings.review.program) != "auto":
        candidates.insert(0, installed(chosen))
        if not candidates[0]:
            raise EngineError("Engine not found", f"{chosen!r} is not a program that can be run")
    for path in filter(None, candidates):
        if variant in ORTHODOX_RULES or is_fairy(path):
            return path
    lack = "no engine is installed"
    if variant not in ORTHODOX_RULES:
        lack = f"no engine that knows {VARIANT_NAMES[variant]} is installed"
    elif stockfish:
        lack = "there is too little free memory for stockfish"
    raise EngineError("No engine installed", f"{lack}; run: {INSTALL}")


def is_fairy(program: str) -> bool:
    return "fairy" in Path(program).name.lower()


def _fits(program: Path) -> bool:
    return program.stat().st_size * _RESIDENT_PER_BYTE + _LEFT_FREE <= available_memory()


def available_memory() -> int:
    words = Path("/proc/meminfo").read_text().split()
    return int(words[words.index("MemAvailable:") + 1]) << 10
