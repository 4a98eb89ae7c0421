"""What the two buttons mean on each screen.

screen    down                    tap                      hold both
setup     starts the other clock                           menu
ready     starts the other clock                           menu
playing   the clock                                        pause and menu
asking                            that player won          drawn
result                            dismisses it             menu
menu                              a steps, b chooses       back
panels                            leaves (not the doctor)  leaves
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from boardctl.core import commands as do
from boardctl.core.observer import Observer
from boardctl.core.orders import carry_out
from boardctl.core.referee import Referee
from boardctl.core.snapshot import MenuView, Panel, Screen, Snapshot
from boardctl.core.ui.buttons import Buttons, Gesture
from boardctl.core.ui.menu import Listing, Page, main_page
from boardctl.errors import BoardctlError
from boardctl.model.clock import Clock
from boardctl.model.events import End, Seconds
from boardctl.model.game import DRAW, GameRecord
from boardctl.tracking.view import Faults, Stage

REFLEX: Seconds = 2.0  # players hit the clock after an ending without thinking
MEANT_AS_START: Seconds = 2.0
SAME_GRIP: Seconds = 1.0  # two presses further apart were not both meant for the menu
STEP_BUTTON: End = "a"


@dataclass(frozen=True, slots=True)
class _BeforePress:
    time: Seconds
    record: GameRecord | None
    clock: Clock | None


@dataclass(frozen=True, slots=True)
class _WinnerTap:
    time: Seconds
    end: End
    game: int


class Navigation:
    def __init__(self, referee: Referee, observer: Observer, showing_result: bool) -> None:
        self._referee = referee
        self._observer = observer
        self.buttons = Buttons()
        self.panel: Panel | None = None
        self.showing_result = showing_result
        self._pages: list[tuple[Page, int]] = []  # each with its cursor
        self._listing: Listing | None = None
        self._before_press: _BeforePress | None = None
        self._winner_tap: _WinnerTap | None = None
        self._seen = self._progress()

    @property
    def screen(self) -> Screen:
        referee = self._referee
        if self.panel or self._pages:
            return self.panel or "menu"
        if referee.playing:
            return "playing"
        question = referee.book.question
        latest = referee.game.record if referee.game else referee.book.last
        if self.showing_result and latest and latest.counts and latest.result != "*":
            return "result"
        if question:
            return "asking"
        return "ready" if referee.reading.stage is Stage.READY else "setup"

    def snapshot(self) -> Snapshot:
        view = self._observer.snapshot(self.screen)
        if view.screen != "menu":
            return view
        listing = self._open_listing()
        labels = tuple(item.label for item in listing.items)
        return replace(view, menu=MenuView(listing.title, labels, self._pages[-1][1] % len(labels)))

    def order(self, command: do.UserCommand) -> None:
        """A command from outside. It may leave an open menu without its subject, so closes it."""
        self.inspect(False)
        carry_out(self._referee, command)
        self._pages.clear()
        self._before_press = None

    def inspect(self, on: bool, *, rewired: bool = False) -> None:
        referee = self._referee
        if on:
            self._pages.clear()
            referee.pause(referee.now)
            self.panel = "doctor"
        elif self.panel == "doctor":
            self.panel = None
            referee.start_reading(Faults() if rewired else referee.reading.faults)

    def notice(self) -> None:
        """Reacts to what the referee has done since the last call."""
        referee = self._referee
        if referee.ended_at is not None:
            self.buttons.ignore(until=referee.ended_at + REFLEX)
            referee.ended_at, self.showing_result = None, True
        seen, self._seen = self._seen, self._progress()
        if seen == self._seen:
            return
        self._listing = None
        self._pages.clear()
        game = referee.game
        if game and referee.playing and game.moves:
            if self.panel in ("table", "pairing"):
                self.panel = None
            if not seen[1] or not seen[2]:
                self._on_first_move(game.record)

    def gesture(self, gesture: Gesture) -> None:
        referee, screen = self._referee, self.screen
        if gesture.kind == "down" and screen in ("setup", "ready", "playing"):
            self._press_clock(gesture.end)
        elif gesture.kind == "tap":
            self._tap(screen, gesture.end)
        elif gesture.kind == "hold":
            self._hold(screen)
        elif gesture.kind == "stuck":
            referee.set_stuck(self.buttons.stuck)

    def _progress(self) -> tuple[int | None, int, bool]:
        referee = self._referee
        plies = len(referee.game.moves) if referee.game else 0
        return referee.book.marks.live, plies, referee.playing

    def _on_first_move(self, record: GameRecord) -> None:
        referee, tap = self._referee, self._winner_tap
        self._winner_tap, self.showing_result = None, False
        self.buttons.listen()
        if tap and tap.end != record.white_end and referee.now - tap.time <= MEANT_AS_START:
            with suppress(BoardctlError):
                carry_out(referee, do.GiveResult("*", tap.game))
                referee.book.ask_about(tap.game)

    def _press_clock(self, end: End) -> None:
        referee, before = self._referee, self._before_press
        if not (self.buttons.may_become_hold and before and referee.now - before.time < SAME_GRIP):
            record = referee.game.record if referee.game else None
            self._before_press = _BeforePress(referee.now, record, referee.clock)
        if referee.playing or referee.game is None:
            referee.press(end)

    def _tap(self, screen: Screen, end: End) -> None:
        referee = self._referee
        if screen == "asking":
            view = self._observer.snapshot(screen)
            assert view.question
            if referee.game is None:
                self._winner_tap = _WinnerTap(referee.now, end, view.question.id)
            self._answer(
                do.GiveResult(view.question.win_for(view.seats[end == "b"]), view.question.id)
            )
        elif screen == "result":
            self.showing_result = False
            if referee.book.question:  # a double tap must not answer it
                self.buttons.ignore(until=referee.now + SAME_GRIP)
        elif screen == "menu":
            page, cursor = self._pages[-1]
            if end == STEP_BUTTON:
                self._pages[-1] = page, cursor + 1
            else:
                self._choose(cursor)
        elif screen in ("table", "pairing", "off"):
            self.panel = None

    def _hold(self, screen: Screen) -> None:
        if screen == "asking":
            assert self._referee.book.question
            self._answer(do.GiveResult(DRAW, self._referee.book.question.id))
        elif screen == "menu":
            self._go_back()
        elif self.panel:
            self.inspect(False)
            self.panel = None
        else:
            if screen == "playing":
                self._pause_as_before_the_presses()
            self._seen = self._progress()
            self._open(main_page)

    def _answer(self, command: do.GiveResult) -> None:
        carry_out(self._referee, command)
        self.buttons.ignore(until=self._referee.now + REFLEX)

    def _pause_as_before_the_presses(self) -> None:
        referee, before = self._referee, self._before_press
        game = referee.game
        assert game
        if before and before.record is None and not game.moves:
            referee.drop()
        elif before and before.record and before.record.id == game.record.id:
            game.undo_presses(before.record, before.clock)
            referee.pause(before.time)
            referee.save()
        else:
            referee.pause(referee.now)

    def _open(self, page: Page) -> None:
        self._pages.append((page, 0))
        self._listing = None

    def _go_back(self) -> None:
        self._pages.pop()
        self._listing = None

    def _open_listing(self) -> Listing:
        if self._listing is None:
            self._listing = self._pages[-1][0](self._observer.snapshot("menu"))
        return self._listing

    def _choose(self, cursor: int) -> None:
        items = self._open_listing().items
        item = items[cursor % len(items)]
        if item.action is None:
            self._go_back()
        elif item.action == "doctor":
            self.inspect(True)
        elif isinstance(item.action, str):
            self._pages.clear()
            self.panel = item.action
        elif callable(item.action):
            self._open(item.action)
        else:
            with suppress(BoardctlError):
                carry_out(self._referee, item.action)
            self._listing = None
            if not item.stays:
                self._pages.clear()
                self.showing_result &= isinstance(item.action, do.SwapNames | do.Amend)
