"""How a game on Lichess is put into words, for the OLED and the status alike."""

from boardctl.core.snapshot import OnlineView, Snapshot
from boardctl.formats.answers import OnlineReport
from boardctl.formats.words import dotted
from boardctl.model.game import GameRecord
from boardctl.model.online import RemoteSide


def online_report(view: Snapshot) -> OnlineReport | None:
    online, side = view.online, view.game and view.game.remote
    if not online or not side:
        return None
    return OnlineReport(
        link=side.link,
        is_white=side.is_white,
        rated=side.rated,
        standing=online.standing,
        sent=side.sent,
        draw_offer=side.draw_offer,
        takeback_offer=side.takeback_offer,
        absence=side.absence,
    )


def remark(online: OnlineView, side: RemoteSide) -> str:
    """The most pressing one, short enough to stand beside a move on the OLED."""
    remarks = {
        "tap to send": online.standing,
        "sending": online.to_send,
        "claim the win": side.absence == "claimable",
        "opponent gone": side.absence,
        "draw offered": side.draw_offer == "theirs",
        "wants takeback": side.takeback_offer == "theirs",
        "you offered draw": side.draw_offer,
        "takeback asked": side.takeback_offer,
    }
    return next((words for words, holds in remarks.items() if holds), "")


def headline(view: Snapshot, game: GameRecord) -> str:
    online, plies = view.online, len(game.plies)
    assert online and game.remote
    if online.carry_out:
        return dotted(f"Play on the board: {online.carry_out}", remark(online, game.remote))
    if online.standing or online.to_send:
        return (
            dotted(online.standing, remark(online, game.remote)) if online.standing else "Sending"
        )
    mover = view.name_at(game.end_to_move(plies))
    last = game.move_label(plies) if plies else None
    return dotted(last, f"{mover} to move", remark(online, game.remote))
