"""Has a person put a piece on every square and tap both buttons."""

from boardctl.daemon.diagnostics.dialogue import Dialogue
from boardctl.daemon.diagnostics.switch_monitor import SwitchMonitor
from boardctl.devices.diagnostics import switches
from boardctl.devices.diagnostics.finding import Finding
from boardctl.model.events import ENDS, START_SQUARES
from boardctl.settings import Wiring
from boardctl.tracking.view import Faults


async def run_switch_test(
    dialogue: Dialogue, monitor: SwitchMonitor, wiring: Wiring
) -> list[Finding]:
    watches = []
    for pieces, prompt in (
        (START_SQUARES, "Switch test. Set up the pieces, then tap."),
        (switches.MIDDLE_SQUARES, "Move them all to the four middle ranks, then tap."),
    ):
        await dialogue.ask(prompt)
        dialogue.say("Watching. Hands off.")
        watches.append(await monitor.watch(pieces))
    findings = switches.judge(watches, wiring, Faults())
    for end, rank in zip(ENDS, (1, 8), strict=True):
        pressed = await dialogue.ask(f"Tap the button at the rank {rank} end.")
        if pressed == end:
            findings.append(Finding("buttons", f"Button {end} works"))
            continue
        fix = "Run boardctl calibrate." if pressed else "Check its wires to the Pi and to ground."
        findings.append(Finding("buttons", f"Button {end} was not seen", fix))
    return findings
