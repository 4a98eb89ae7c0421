"""Finds the 40-pin header among the kernel's gpiochips, whose numbers vary."""

from pathlib import Path

import gpiod

from boardctl.errors import BoardctlError

DEVICES = Path("/dev")
HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def no_pins(cause: str) -> BoardctlError:
    return BoardctlError(
        f"no GPIO pins: {cause}; `boardctl run --simulate` and `boardctl demo` work without them"
    )


def header_chip() -> Path:
    cause = f"this is not a Raspberry Pi, as no gpiochip in {DEVICES} belongs to a 40-pin header"
    for device in sorted(DEVICES.glob("gpiochip[0-9]*")):
        try:
            with gpiod.Chip(str(device)) as chip:
                if chip.get_info().label in HEADER_CHIP_LABELS:
                    return device
        except PermissionError:
            cause = f"no permission to open {device} (join the group gpio)"
        except OSError:
            continue
    raise no_pins(cause)
