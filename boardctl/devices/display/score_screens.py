"""Who won, and the table."""

from boardctl.devices.display.canvas import LARGE, SMALL, WIDTH
from boardctl.devices.display.scene import FOOT, HALF, Scene, distinct_name, wins_by_half


def draw_asking(scene: Scene) -> None:
    canvas, question = scene.canvas, scene.view.question
    assert question
    doubt = ": check its end" if question.ending_in_doubt else ""
    canvas.text(f"Game {question.round}{doubt}", 0, SMALL)
    canvas.text("Who won?", 5, LARGE)
    for end, x in scene.halves:
        canvas.outline(x, 30, HALF, 16)
        canvas.text(distinct_name(scene.view, end, 11), 31, x=x + 2, width=HALF - 4)
    canvas.text("Tap; hold both for a draw", 48, SMALL)
    canvas.text("Not finished? Hold one", FOOT, SMALL)


def draw_result(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    game = view.game
    assert game
    proved = game.reason not in (None, "players")
    name_y, how_y = (-3, 19) if view.moments else (0, 24)
    if game.winner is None:
        canvas.text("Draw", name_y, LARGE)
        canvas.text(str(game.reason) if proved else "agreed", how_y)
    else:
        canvas.text(view.match.players[game.winner], name_y, LARGE)
        canvas.text(f"wins: {game.reason}" if proved else "wins", how_y)
    if view.moments:
        canvas.fill(0, 32, WIDTH, 8)
        canvas.text("Review: hold both", 32, SMALL, ink=0)
    else:
        canvas.fill(0, 38, WIDTH, 1)
    drawn = view.match.tally.drawn
    for (end, x), wins in zip(scene.halves, wins_by_half(scene, view.match.tally), strict=True):
        canvas.text(distinct_name(view, end, 12), 41, SMALL, x=x, width=HALF)
        canvas.digits(str(wins), x + 14, 50, HALF - 28, 14)
    is_unplayed = game.remote and game.remote.on_board != len(game.plies)  # on the board
    canvas.text(game.plies[-1].san if is_unplayed else f"{drawn} drawn" * bool(drawn), FOOT, SMALL)


def draw_table(scene: Scene) -> None:
    canvas, tally, overall = scene.canvas, scene.view.match.tally, scene.notices.head_to_head
    _names(scene, 0)
    for (_, x), wins in zip(scene.halves, wins_by_half(scene, tally), strict=True):
        canvas.digits(str(wins), x, 16, HALF, 26)
    canvas.fill(60, 28, 8, 2)
    canvas.text(f"{tally.games} played, {tally.drawn} drawn", 46, SMALL)
    if overall and scene.view.match.id == scene.view.next_match.id:
        canvas.text("All matches: {}-{}".format(*wins_by_half(scene, overall)), FOOT, SMALL)


def _names(scene: Scene, y: int) -> None:
    for end, x in scene.halves:
        scene.canvas.text(distinct_name(scene.view, end, 12), y, x=x, width=HALF)
