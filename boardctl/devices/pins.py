"""Opens the Pi's real pins, or says in one line why it cannot."""

import contextlib
import fcntl
import os
import struct
import tempfile
from pathlib import Path

from gpiozero import Factory, Pin, PinUnknownPi
from gpiozero.pins import local

from boardctl.errors import BoardctlError

DEVICES = Path("/dev")
HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
WITHOUT_PINS = "`boardctl run --simulate` and `boardctl demo` work without them"

# From <linux/gpio.h>: the request, and its answer of name, label and number of lines.
GPIO_GET_CHIPINFO_IOCTL = 0x8044B401
CHIP_INFO = struct.Struct("32s32sI")


def open_pins(backend: str = "auto") -> Factory:
    """The pin factory for `wiring.backend`. "auto" takes the first that works."""
    try:
        local.get_pi_revision()
    except (PinUnknownPi, OSError, ValueError):
        raise BoardctlError(f"no GPIO pins: this is not a Raspberry Pi; {WITHOUT_PINS}") from None
    os.environ.pop("LG_WD", None)  # it would send lgpio's pipe somewhere that outlasts us
    causes = []
    for name in BACKENDS if backend == "auto" else [backend]:
        try:
            # Importing lgpio, as Pi OS's RPi.GPIO also does, leaves a pipe in the current folder.
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                return BACKENDS[name]()
        except ModuleNotFoundError:
            causes.append(NOT_INSTALLED[name])
        except Exception as error:  # the two libraries share no narrower class
            causes.append(f"{name}: {error}")
    raise BoardctlError(f"no GPIO pins: {'; '.join(causes)}; {WITHOUT_PINS}")


def claim_input(factory: Factory, number: int, pull: str) -> Pin:
    try:
        pin = factory.pin(number)
        pin.input_with_pull(pull)
    except Exception as error:
        advice = "stop the program that holds it, or turn off SPI or the overlay that uses it"
        hint = f"; {advice}" if "busy" in str(error) else ""
        raise BoardctlError(f"cannot use GPIO {number}: {error}{hint}") from None
    return pin


def header_chip() -> int:
    """The number of the gpiochip behind the 40-pin header, which varies with the kernel."""
    refusal = ""
    for device in sorted(DEVICES.glob("gpiochip[0-9]*")):
        try:
            if _label(device) in HEADER_CHIP_LABELS:
                return int(device.name.removeprefix("gpiochip"))
        except PermissionError:
            refusal = refusal or f"no permission to open {device} (join the group gpio)"
        except OSError:
            continue
    raise BoardctlError(refusal or f"no gpiochip in {DEVICES} belongs to the 40-pin header")


def _label(device: Path) -> str:
    # lgpio can tell too, but sleeps for 0.1 s on closing each chip, and a Pi 5 has five.
    with device.open("r+b", buffering=0) as chip:
        info = fcntl.ioctl(chip, GPIO_GET_CHIPINFO_IOCTL, bytes(CHIP_INFO.size))
    label: bytes = CHIP_INFO.unpack(info)[1]
    return label.partition(b"\0")[0].decode(errors="replace")


def _open_lgpio() -> Factory:
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=header_chip())


def _open_rpigpio() -> Factory:
    from gpiozero.pins.rpigpio import RPiGPIOFactory
    from RPi import GPIO

    factory = RPiGPIOFactory()
    GPIO.gpio_function(4)  # first touches the registers, so fails on a Pi 5 or without access
    return factory


BACKENDS = {"lgpio": _open_lgpio, "rpigpio": _open_rpigpio}
NOT_INSTALLED = {
    "lgpio": "lgpio is not installed (apt install python3-lgpio)",
    "rpigpio": "RPi.GPIO is not installed (pip install RPi.GPIO; not for a Pi 5)",
}
