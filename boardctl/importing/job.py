"""One import: reads the files, leaves out what is known, and has the rest filed in batches.

Each batch is one transaction. So a kill leaves whole games only, and the next import adds the rest.
"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias

from boardctl import paths
from boardctl.errors import InvalidInputError, RefusedError, StorageError
from boardctl.formats.answers import ImportReport
from boardctl.formats.pgn_reader import BadGameError
from boardctl.formats.pgn_text import GameText, NotTextError, game_texts
from boardctl.importing.arrivals import Arrival, arrival_from, names_in
from boardctl.importing.filing import Filed
from boardctl.importing.known import Known
from boardctl.storage.archive import Archive
from boardctl.storage.damage import DATABASE_ERRORS
from boardctl.storage.scratch import locked, scratch_folder

Filer: TypeAlias = Callable[[Sequence[Arrival]], Filed]

MAX_FILE_BYTES = 256 << 20
MAX_GAMES = 250_000  # in a file
MAX_LISTED = 100  # problems in a report
TOO_LARGE = f"larger than {MAX_FILE_BYTES >> 20} MiB; split it"
SPARE_BYTES = 64 << 20  # left free for the board's own games

# A daemon files a batch on its loop, which a Pi must not keep from the game for long.
_BATCH_GAMES = 50
_BATCH_PLIES = 4000


class Import:
    def __init__(self, data: Path, known: Known, file: Filer, tell: Callable[[str], None]) -> None:
        self.report = ImportReport()
        self._data, self._known, self._file, self._tell = data, known, file, tell
        self._batch: list[Arrival] = []
        self._plies = 0

    def read(self, text: TextIO, name: str) -> Iterator[None]:
        """Yields after each game."""
        number = 0
        try:
            for number, game in enumerate(game_texts(text), 1):
                if number > MAX_GAMES:
                    raise InvalidInputError(f"more than {MAX_GAMES} games; split it")
                self._take(game, name, number)
                yield
            if not number:
                raise InvalidInputError("no game found; is it PGN?")
        except (NotTextError, InvalidInputError) as error:
            self.fail(f"{name}: {error}")
        self._flush()

    def fail(self, problem: str) -> None:
        self.report.failed += 1
        self._note(problem)

    def _note(self, problem: str) -> None:
        self._tell(problem)
        if len(self.report.problems) < MAX_LISTED:
            self.report.problems.append(problem)

    def _take(self, text: GameText, name: str, number: int) -> None:
        def about(line: int) -> str:
            return f"{name}:{line}: game {number}, {' - '.join(names_in(text))}"

        try:
            arrival = arrival_from(text)
        except BadGameError as error:
            self.fail(f"{about(error.line)}: {error}")
            return
        game = arrival.game
        if not game.plies and game.result == "*":
            self.report.empty += 1
        elif stored := self._known.result_of(arrival):
            self.report.duplicates += 1
            if game.result not in (stored, "*"):
                self._note(f"{about(text.line)}: here already as {stored}, and not {game.result}")
        else:
            self._batch.append(arrival)
            self._plies += len(game.plies)
            if len(self._batch) >= _BATCH_GAMES or self._plies >= _BATCH_PLIES:
                self._flush()

    def _flush(self) -> None:
        if not self._batch:
            return
        if shutil.disk_usage(self._data).free < SPARE_BYTES:
            raise StorageError(f"less than {SPARE_BYTES >> 20} MiB is free in {self._data}")
        filed = self._file([*map(self._known.with_match, self._batch)])
        for pairing, id in filed.matches.items():
            self._known.note_match(pairing, id)
        self.report.imported += len(self._batch)
        self.report.without_player += filed.unseated
        self._batch, self._plies = [], 0


@contextmanager
def importing(data: Path, file: Filer, tell: Callable[[str], None]) -> Iterator[Import]:
    """One at a time, since two would not know of each other's games. `tell` hears each problem."""
    try:
        with ExitStack() as stack:
            with suppress(FileExistsError):
                paths.import_lock(data).mkdir()
                paths.import_lock(data).chmod(0o755)  # whoever makes it, the others must open it
            stack.enter_context(locked(paths.import_lock(data)))
            known = stack.enter_context(closing(Known(stack.enter_context(scratch_folder(data)))))
            with Archive(paths.database(data)) as archive:
                known.learn(archive)
            yield Import(data, known, file, tell)
    except BlockingIOError:
        raise RefusedError("another import is under way; try again when it is done") from None
    except DATABASE_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"cannot import into {data}: {cause}") from None
