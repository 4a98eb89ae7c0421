"""Opens the Pi's real pins with the library that the settings name, or says why it cannot."""

from boardctl.devices.pins.gpiod_lines import GpiodLines
from boardctl.devices.pins.header import header_chip, no_pins
from boardctl.devices.pins.lines import Lines
from boardctl.settings import Settings

NOT_INSTALLED = {
    "lgpio": "lgpio is not installed (apt install python3-lgpio)",
    "rpigpio": "RPi.GPIO is not installed (pip install RPi.GPIO; not for a Pi 5)",
}


def open_lines(settings: Settings) -> Lines:
    device, backend = header_chip(), settings.wiring.backend
    if backend in ("auto", "gpiod"):
        return GpiodLines(device, settings)

    # Only now, because gpiozero is slow to import.
    from boardctl.devices.pins.gpiozero_lines import GpiozeroLines, open_factory

    try:
        factory = open_factory(backend, device)
    except ModuleNotFoundError:
        raise no_pins(NOT_INSTALLED[backend]) from None
    except Exception as error:  # the two libraries share no narrower class
        raise no_pins(f'{backend}: {error}; try backend = "auto"') from None
    return GpiozeroLines(factory, settings)
