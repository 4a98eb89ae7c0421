import chess
import pytest

from boardctl.core import commands as do
from boardctl.errors import BoardctlError
from boardctl.model import rules
from boardctl.model.events import Press, Release
from boardctl.model.match import Tally
from tests.support import FOOLS_MATE, OPENING, Table

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "
STALEMATE = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"


@pytest.mark.parametrize(
    ("variant", "moves", "result", "reason"),
    [
        ("standard", FOOLS_MATE, "0-1", "checkmate"),
        ("standard", STALEMATE, "1/2-1/2", "stalemate"),
        ("standard", "e4 e5 " + SHUFFLE * 4, "1/2-1/2", "fivefold repetition"),
        ("threecheck", "e4 e5 Bc4 a6 Bxf7+ Kxf7 Qh5+ Ke7 Qxe5+", "1-0", "third check"),
        ("kingofthehill", "e3 a6 Ke2 a5 Kd3 a4 Kd4", "1-0", "king on the hill"),
    ],
)
def test_what_the_board_can_prove_files_itself(variant, moves, result, reason):
    table = Table(variant=variant)
    table.play(moves, think=3)
    assert (table.view.screen, table.view.game.result, table.view.game.reason) == (
        "result",
        result,
        reason,
    )


def test_a_flag_is_a_draw_when_the_other_side_cannot_mate():
    board = chess.Board("8/8/8/4k3/8/8/4K3/7Q w - - 0 1")
    assert rules.flag_ending(board, chess.WHITE).result == "1/2-1/2"
    assert rules.flag_ending(board, chess.BLACK).result == "1-0"


def test_a_queen_that_stalemates_where_a_rook_would_not_is_a_guess():
    board = chess.Board("8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    board.push_san("f8=Q")
    assert rules.rests_on_a_queen(board, rules.proved_ending(board))


def test_repetition_is_offered_only_once_it_stands_on_the_board():
    table = Table()
    table.play("e4 e5 " + SHUFFLE + "Nf3 Nf6 Ng1")
    with pytest.raises(BoardctlError, match="three times"):
        table.command(do.ClaimDraw())
    table.play("Ng8")
    assert (table.view.screen, table.view.claim) == ("playing", "threefold repetition")


def test_packing_up_asks_and_the_winners_tap_answers():
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.pack_up()
    assert table.view.screen == "asking"
    table.tap("b")
    assert (table.sans, table.view.game.result) == (OPENING, "0-1")
    assert table.view.match.tally == Tally((0, 1))


def test_holding_both_closes_a_draw():
    table = Table()
    table.play(OPENING)
    table.finish(None)
    assert table.view.match.tally == Tally((0, 0), drawn=1)


def test_a_hold_that_is_let_go_early_names_no_winner():
    table = Table()
    table.play(OPENING)
    table.pack_up()
    for kind, end in ((Press, "a"), (Press, "b"), (Release, "a"), (Release, "b")):
        table.send(kind, end)
        table.wait(0.1)
    assert table.view.screen == "asking"


def test_reflex_presses_are_ignored_and_later_ones_only_dismiss():
    table = Table("5+0")
    table.play(FOOLS_MATE, press=True, think=1.6)
    table.tap("a")
    assert table.view.screen == "result"
    table.wait(2)
    table.tap("a")
    assert (table.view.screen, table.view.playing, table.results) == ("setup", False, ["0-1"])


def test_ready_shows_once_the_pieces_are_set_up_and_a_tap_starts_the_clock():
    table = Table("5+0")
    table.play(FOOLS_MATE, press=True)
    table.pack_up("b")
    assert (table.view.screen, table.view.match.next_white) == ("ready", 1)
    table.tap("a")
    assert (table.view.clock.running, table.view.clock.turn, table.results) == (True, "b", ["0-1"])


@pytest.mark.parametrize("second_white_end", ["a", "b"])
def test_colours_alternate_and_scores_follow_people(second_white_end):
    table = Table()
    table.play(FOOLS_MATE, think=2)
    table.pack_up(second_white_end)
    table.play(OPENING)
    assert table.view.name_at(second_white_end) == "Ben"
    table.finish(second_white_end)
    assert table.results == ["0-1", "1-0"]
    assert table.view.match.tally.wins == (0, 2)


def test_an_unanswered_game_is_kept_and_asked_about_after_the_next():
    table = Table()
    table.play(OPENING)
    table.pack_up("b")
    table.play(FOOLS_MATE, think=2)
    assert table.results == ["*", "0-1"]
    table.wait(2)
    table.tap("a", then=1.5)
    assert (table.view.screen, table.view.question.round) == ("asking", 1)
    table.tap("b")
    assert table.view.match.tally == Tally((1, 1))


@pytest.mark.parametrize(
    ("tapper", "pause", "result"),
    [("a", 0.5, "*"), ("a", 19, "*"), ("a", 21, "1-0"), ("b", 0.5, "0-1")],
)
def test_blacks_tap_just_before_the_first_move_was_meant_for_the_clock(tapper, pause, result):
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.pack_up("b")
    table.tap(tapper, then=pause)
    table.play("d4", press=True)
    assert table.games[1].result == result
    assert table.view.clock.turn == "a"


def test_undo_works_until_the_next_game_has_a_move():
    table = Table()
    table.play(OPENING)
    table.finish("a")
    table.menu("Undo result", "Yes")
    table.tap("b", then=1)  # the second half of a double tap
    assert (table.view.screen, table.view.match.tally.wins) == ("asking", (0, 0))
    table.tap("b")
    table.pack_up()
    table.play("e4")
    with pytest.raises(BoardctlError, match="next game has a move"):
        table.command(do.UndoResult())
    assert table.view.match.tally == Tally((0, 1))


def test_taking_the_mate_back_and_playing_on_reopens_the_game():
    table = Table("5+0")
    table.play(FOOLS_MATE, press=True, think=3)
    table.take_back()
    table.wait(5)
    assert table.results == ["0-1"]
    table.play("d5 Bg2", press=True, think=3)
    assert (table.view.screen, table.sans) == ("playing", "f3 e5 g4 d5 Bg2")
    assert (table.view.match.tally, table.view.clock.turn) == (Tally(), "b")


@pytest.mark.parametrize("mate", [True, False])
def test_analysis_after_the_end_changes_nothing(mate):
    moves = "e4 e5 Bc4 Nc6 Qh5 Nf6" + " Qxf7#" * mate
    table = Table()
    table.play(moves, think=3)
    if not mate:
        table.finish("a")
    table.take_back(2)
    table.wait(3)
    table.play("g6 Qf3" if mate else "Nf3 Nf6", think=3)
    table.pack_up()
    assert (table.sans, table.results) == (moves, ["1-0"])


def test_the_clock_and_the_table_carry_on_when_tracking_is_lost():
    table = Table("5+0")
    table.play("e4 e5", press=True)
    for step, (origin, target) in enumerate(
        [("a1", "a5"), ("h8", "h4"), ("b1", "b5"), ("g8", "g4")]
    ):
        table.lift(origin)
        table.place(target)
        table.tap("ab"[step % 2], then=6)
        assert table.view.clock.turn == "ba"[step % 2]
    table.finish("b")
    assert (table.sans, table.view.match.tally) == ("e4 e5", Tally((0, 1)))


def test_a_discarded_game_leaves_the_alternation_alone():
    table = Table()
    table.play(OPENING)
    table.menu("Discard game", "Yes")
    table.pack_up()
    table.play("d4")
    assert (table.view.game.round, table.view.name_at("a"), table.results) == (1, "Alice", [])


def test_new_people_never_inherit_a_score():
    table = Table(players=("Player 1", "Player 2"))
    table.play(FOOLS_MATE, think=2)
    table.command(do.NamePlayers("Alice", "Bne"))
    table.command(do.NamePlayers("Alice", "Ben", rename=True))
    assert (table.view.match.id, table.view.match.tally.wins) == (1, (0, 1))
    table.pack_up()
    table.play("e4 e5")
    table.command(do.NamePlayers("Carol", "Ben"))
    table.finish("a")
    table.pack_up()
    table.play("d4")
    table.finish("a")
    assert [(m.players, m.tally.wins) for m in table.matches.values()] == [
        (("Alice", "Ben"), (0, 2)),
        (("Carol", "Ben"), (1, 0)),
    ]


def test_the_screen_dims_and_blanks_and_the_waking_press_does_nothing_else():
    table = Table("5+0")
    table.wait(130)
    assert table.view.light == "dim"
    table.wait(900)
    assert table.view.light == "blank"
    table.tap("b")
    assert (table.view.light, table.view.screen) == ("on", "ready")


def test_the_screen_stays_lit_while_a_clock_runs():
    table = Table("90+30")
    table.play("e4", press=True, think=3600)
    assert table.view.light == "on"
    table.command(do.Pause())
    table.wait(5)
    assert table.view.light == "on"


def test_a_day_without_a_move():
    table = Table()
    table.play("e4 e5", think=86400)
    assert table.session.core.deadline is None
    table.play("Nf3")
    assert (table.sans, table.view.light) == ("e4 e5 Nf3", "on")


def test_pieces_handled_before_a_game_begin_none():
    table = Table("5+3")
    for square in ("d1", "b7", "g8", "a2"):
        table.lift(square)
    table.place("e5", then=10)
    assert (table.view.screen, table.view.game) == ("setup", None)
