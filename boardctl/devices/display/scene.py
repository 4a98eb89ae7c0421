"""What a screen is drawn from, and the parts that several screens share."""

from dataclasses import dataclass

from boardctl.core.snapshot import Snapshot
from boardctl.devices.display.canvas import LARGE, SMALL, WIDTH, Canvas, shortened
from boardctl.formats.notices import Notices
from boardctl.formats.reports import square_names
from boardctl.model.events import OTHER_END, End, Seconds, Squares
from boardctl.model.match import Tally
from boardctl.tracking.view import Advice

HALF = 61
RIGHT = WIDTH - HALF
FOOT = 56


@dataclass(frozen=True, slots=True)
class Scene:
    """Each half of the screen belongs to the button on its side."""

    canvas: Canvas
    view: Snapshot
    notices: Notices
    now: Seconds

    @property
    def left(self) -> End:
        return self.view.options.left_end

    @property
    def halves(self) -> tuple[tuple[End, int], tuple[End, int]]:
        """Each button with the x of its half."""
        return (self.left, 0), (OTHER_END[self.left], RIGHT)

    @property
    def lobby_news(self) -> str | None:
        lobby = self.notices.lobby
        challenge = lobby.challenges and f"Challenge: {lobby.challenges[0].opponent}"
        return lobby.waiting or challenge or lobby.trouble

    @property
    def trouble(self) -> str | None:
        stuck = self.view.stuck_buttons
        return (
            (self.notices.scanner and "Cannot read the board")
            or self.notices.disk
            or self.notices.engine
            or (self.notices.lobby.trouble if self.view.online else None)
            or (f"Button stuck: {self.view.name_at(stuck[0])}" if stuck else None)
        )


def distinct_name(view: Snapshot, end: End, characters: int) -> str:
    """A name cut to fit, in a way that still tells the two players apart."""
    name, other = view.name_at(end), view.name_at(OTHER_END[end])
    if view.match.computer and view.seats[end == "b"]:
        return name.removeprefix("Computer ").capitalize()
    first, *rest = name.split()
    for form in (name, f"{first} {rest[-1][0]}." if rest else name):
        if len(form) <= characters and (form == name or not other.startswith(form[:-1])):
            return form
    if shortened(name, characters) == shortened(other, characters):
        return f"{name[: characters // 2 - 1]}…{name[-(characters - characters // 2) :]}"
    return shortened(name, characters)


def wins_by_half(scene: Scene, tally: Tally) -> list[int]:
    return [tally.wins[scene.view.seats[end == "b"]] for end, _ in scene.halves]


def draw_squares_to_put_right(scene: Scene, y: int, lines: int) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, view.fill, view.clear)
    lists = [
        (word, squares) for word, squares in (("Fill", view.fill), ("Clear", view.clear)) if squares
    ]
    for word, squares in lists:
        if word == "Fill":
            canvas.fill(63, y + 1, 5, 5)
        else:
            canvas.cross(63, y + 1)
        room = lines // len(lists)
        names = square_names(squares, view.seen_from)
        # Before the first move nobody knows where a1 is, so the picture has to say it.
        named = view.playing and len(names) <= 2 + 4 * (room - 1)
        y = canvas.paragraph(f"{word} {' '.join(names) if named else len(names)}", 70, y, 58, room)


def draw_advice(scene: Scene, advice: Advice, lines: int) -> None:
    closed = scene.view.closed
    scene.canvas.board(scene.left, closed, advice.squares & ~closed, advice.squares & closed)
    scene.canvas.paragraph(advice.text, 63, 2, 65, lines)


def draw_piece_to_place(scene: Scene, name: str, square: Squares) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, square, view.clear)
    *piece, place = name.split()
    canvas.text(" ".join(piece), 2, SMALL, x=62, width=66)
    canvas.text(place, 12, LARGE, x=62, width=66)
    canvas.text(f"{view.fill.bit_count()} to place", 40, SMALL, x=62, width=66)
    is_unseen = view.online and not view.fill & ~view.closed  # as when pieces change places
    canvas.text("Tap when done" if is_unseen else "Both: menu", FOOT, SMALL, x=62, width=66)
