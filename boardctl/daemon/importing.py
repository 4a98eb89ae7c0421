"""Files a batch of imported games. Another process has read them, which is the slow part."""

from boardctl import paths
from boardctl.core.commands import Reserve
from boardctl.core.state import State
from boardctl.daemon.board import Board
from boardctl.daemon.import_request import FileGames
from boardctl.errors import StorageError
from boardctl.importing.filing import Filed, file_arrivals
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.storage.archive import Archive


async def file_games(board: Board, request: FileGames) -> Filed:
    """With no games, it only makes sure that the database has all that the daemon has."""
    runner, filed = board.runner, Filed()

    def reserve(wanted: Reserve) -> State:
        runner.carry_out(wanted)
        return runner.state

    if request.arrivals:
        runner.carry_out()  # scans that are waiting may begin a game, which takes an id
        busy = {record.id for record in runner.unwritten() if isinstance(record, Match)}
        with Archive(paths.database(runner.data)) as archive:
            records, filed = file_arrivals(request.arrivals, runner.state, archive, busy, reserve)
        runner.store(records)
    await runner.save()
    if any(isinstance(record, GameRecord) and record.imported for record in runner.unwritten()):
        raise StorageError(f"the board cannot save: {runner.notices.disk}")
    board.note_revision()
    board.look_for_reviews()
    return filed
