"""What else a command changes, in a sentence that can be said before it or after."""

from boardctl.core import commands as do
from boardctl.core import naming
from boardctl.core.snapshot import Snapshot
from boardctl.model import amend, side_lines
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.moves import shared_plies
from boardctl.model.online import RemoteSide
from boardctl.model.time_control import in_words, spelled


def consequence(
    command: do.Command, view: Snapshot, about: tuple[GameRecord, Match] | None = None
) -> str | None:
    """`about` is the game that the command means, if that is not the one on show."""
    game, match = about or (view.game, view.match)
    if about is None and view.question and getattr(command, "game", 0) == view.question.id:
        game = view.question
    in_play = view.game if view.playing and view.game and view.game.plies else None
    later = " It applies from the next game." if in_play else ""
    side = view.game.remote if view.online and view.game else None
    if side and (said := _of_online_game(command, side, view.match.players[1])):
        return said
    match command:
        case do.SetClock(text, now):
            afresh = " This game's clocks start afresh, paused."
            return in_words(spelled(text)) + (afresh if now and in_play else later)
        case do.SetVariant():
            return later.strip() or None
        case do.NamePlayers():
            return _of_naming(command, view, in_play)
        case do.NewMatch() | do.ResumeMatch() | do.SetOpponent() if in_play:
            return _game_stays(view)
        case do.Resign():
            return "The win goes to the computer."
        case do.KeepColours(keep):
            return "The same player has White in every game." if keep else "Colours alternate."
        case do.UndoResult() if view.undoable and not view.undoable.discarded:
            return f"Game {view.undoable.round} loses its result."
    return _of_correction(command, game, match) if game else None


def _of_online_game(command: do.Command, side: RemoteSide, opponent: str) -> str | None:
    match command:
        case do.Resign():
            return f"The win goes to {opponent}."
        case do.OfferDraw() if side.draw_offer == "theirs":
            return "The game is then drawn."
        case do.Adjourn():
            unsent = " Your last move may not have arrived." if side.sent else ""
            return f"It goes on on Lichess, and so does your clock.{unsent}"
    return None


def _of_correction(command: do.Command, game: GameRecord, match: Match) -> str | None:
    match command:
        case do.SwapNames():
            after = amend.with_names_swapped(game)
            white = f"{match.names(after)[0]} {'had' if game.over else 'has'} White."
            return white if game.winner is None else f"{white} {_outcome(after, match)}"
        case do.GiveWin(player) if game.result not in ("*", game.win_for(player)):
            return _replaces(game, match)
        case do.GiveResult(result) if game.result not in ("*", result):
            return _replaces(game, match)
        case do.Discard() | do.PlayOn() if game.result != "*":
            return _replaces(game, match)
        case do.Amend(ply, line):
            after = amend.amended(game, ply, line)
            return _outcome(after, match) if after.result != game.result else None
        case do.ChooseEnding(number):
            after = side_lines.with_ending_chosen(game, number)
            return _outcome(after, match) if after.result != game.result else None
        case do.AdoptLine(number):
            return _of_other_moves(game, side_lines.with_line_adopted(game, number), match)
        case do.Rewrite(ply, line):
            return _of_other_moves(game, side_lines.rewritten(game, ply, line), match)
    return None


def _of_other_moves(game: GameRecord, after: GameRecord, match: Match) -> str | None:
    said = [_outcome(after, match)] if after.result != game.result else []
    if shared_plies(game.plies, after.plies) < len(game.plies):
        said.append("The moves that it replaces are kept as another line.")
    return " ".join(said) or None


def _outcome(game: GameRecord, match: Match) -> str:
    if game.winner is not None:
        return f"The win goes to {match.players[game.winner]}."
    if game.result == "*":
        return "The moves then prove no result, so the game has none."
    return "The game is then drawn."


def _replaces(game: GameRecord, match: Match) -> str:
    was = "The draw" if game.winner is None else f"{match.players[game.winner]}'s win"
    return f"{was} in game {game.round} leaves the table."


def _game_stays(view: Snapshot) -> str:
    return "The game on the board stays with {} and {}.".format(*view.match.players)


def _of_naming(command: do.NamePlayers, view: Snapshot, in_play: GameRecord | None) -> str | None:
    match = view.match if in_play and command.rename else view.next_match
    has_games = bool(match.tally.games or (in_play and in_play.match == match.id))
    meaning = naming.meaning_of(
        command.first, command.second, match, has_games=has_games, rename=command.rename
    )
    if isinstance(meaning, naming.Reordered):
        return f"The match goes on, and {meaning.names[meaning.first]} has White next."
    if isinstance(meaning, naming.OtherPeople):
        return _game_stays(view) if in_play else None
    pairs = zip(match.players, meaning.names, strict=True)
    changes = [f"{old}'s games in this match are {new}'s." for old, new in pairs if old != new]
    return " ".join(changes) if changes and has_games and command.rename else None
