"""Has a person put one piece on nine squares, to learn how the board was wired."""

import chess

from boardctl.daemon.diagnostics.dialogue import Dialogue
from boardctl.daemon.diagnostics.switch_monitor import SwitchMonitor
from boardctl.devices.diagnostics import calibration
from boardctl.settings import Wiring


async def learn_wiring(dialogue: Dialogue, monitor: SwitchMonitor, wiring: Wiring) -> Wiring:
    await dialogue.ask("Take all pieces off, then tap.")
    dialogue.say("Watching. Hands off.")
    empty = await monitor.watch(0)
    unusable = empty.closed | empty.chattering
    seen: list[chess.Square] = []
    refused = ""
    while len(seen) < len(calibration.PROMPTS):
        square = calibration.PROMPTS[len(seen)]
        dialogue.say(f"{refused}Put one piece on {chess.square_name(square)}.", 1 << square)
        found = await monitor.one_new_piece(unusable)
        if calibration.fits(wiring, [*seen, found]):
            seen.append(found)
            refused = ""
        else:
            refused = "Not that square. "
    button = await dialogue.ask("Tap the button at the rank 1 end.")
    return calibration.learnt(wiring, seen, button or "a")
