"""Stands in for RPi.GPIO 0.7.1, after its py_gpio.c and c_gpio.c, as far as gpiozero uses it.

It keeps the library's traps: it imports on a Pi 5 and fails at the first use, every `setup`
rewrites the pull, and an output with no initial level takes whatever it last had.
"""

from tests.stand_ins import pi as pretend

OUT, IN, BCM, UNKNOWN = 0, 1, 11, -1
SERIAL, SPI, I2C, HARD_PWM = 40, 41, 42, 43
PUD_OFF, PUD_DOWN, PUD_UP = 20, 21, 22
RISING, FALLING, BOTH = 31, 32, 33

_PULLS = {PUD_OFF: "floating", PUD_DOWN: "down", PUD_UP: "up"}

_pi = pretend.current
_mode = None
_directions = {}
_latches = {}


def _pin(channel):
    if _mode is None:
        raise RuntimeError("Please set pin numbering mode")
    if _pi.model.startswith("5"):
        raise RuntimeError("Cannot determine SOC peripheral base address")
    if not _pi.permitted:
        raise RuntimeError("No access to /dev/mem.  Try running as root!")
    return _pi.pin(channel)


def setmode(mode):
    global _mode
    _mode = mode


def setwarnings(state):
    """Nothing here warns, so there is nothing to turn off."""


def setup(channel, direction, pull_up_down=PUD_OFF, initial=-1):
    if direction == OUT and pull_up_down != PUD_OFF:
        raise ValueError("pull_up_down parameter is not valid for outputs")
    if direction == IN and initial != -1:
        raise ValueError("initial parameter is not valid for inputs")
    pin = _pin(channel)
    pin.input_with_pull(_PULLS[pull_up_down])
    if direction == OUT:
        if initial != -1:
            _latches[channel] = initial
        pin.output_with_state(_latches.get(channel, 0))
    _directions[channel] = direction


def gpio_function(channel):
    return OUT if _pin(channel).function == "output" else IN


def input(channel):
    if channel not in _directions:
        raise RuntimeError("You must setup() the GPIO channel first")
    return int(_pin(channel).state)


def output(channel, value):
    if _directions.get(channel) != OUT:
        raise RuntimeError("The GPIO channel has not been set up as an OUTPUT")
    _pin(channel).state = _latches[channel] = value


def cleanup(channel=None):
    global _mode
    for each in list(_directions) if channel is None else [channel]:
        if _directions.pop(each, None) is not None:
            _pin(each).input_with_pull("floating")
    if channel is None:
        _mode = None
