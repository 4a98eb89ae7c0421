"""Stands in for lgpio 0.2.2.0, after its lgpio.py and lgGpio.c, as far as gpiozero uses it.

It keeps the library's traps: importing it leaves a pipe behind, an output starts low, claiming
a line in the direction it already has ignores the new flags, and any gpiochip will open.
"""

import itertools
import os

from tests.stand_ins import pi as pretend

SET_ACTIVE_LOW, SET_OPEN_DRAIN, SET_OPEN_SOURCE = 4, 8, 16
SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

_PULLS = {SET_PULL_UP: "up", SET_PULL_DOWN: "down", SET_PULL_NONE: "floating"}
_IN_USE, _KERNEL_OUTPUT, _INPUT, _OUTPUT = 1, 2, 256, 512

_pi = pretend.current
_handles = itertools.count()
_open_chips = {}  # handle: (label, {line: mode})

os.chdir(os.environ.get("LG_WD", "."))
if not os.access(".lgd-nfy0", os.F_OK):
    os.mkfifo(".lgd-nfy0")


class error(Exception):
    def __str__(self):
        return repr(self.args[0])


def _modes(handle):
    if handle not in _open_chips:
        raise error("unknown handle")
    label, modes = _open_chips[handle]
    assert label in pretend.HEADER_LABELS, f"meddled with {label}, which is not the header"
    return modes


def gpiochip_open(gpiochip):
    if gpiochip not in _pi.chips or not _pi.permitted:
        raise error("can not open gpiochip")
    handle = gpiochip << 16 | next(_handles)
    _open_chips[handle] = _pi.chips[gpiochip], {}
    return handle


def gpiochip_close(handle):
    del _open_chips[handle]
    return 0


def gpio_get_mode(handle, gpio):
    return _modes(handle).get(gpio, _IN_USE if gpio in _pi.busy else 0)


def gpio_claim_input(handle, gpio, lFlags=0):
    if gpio in _pi.busy:
        raise error("GPIO busy")
    if not gpio_get_mode(handle, gpio) & _INPUT:
        _modes(handle)[gpio] = _IN_USE | _INPUT | lFlags
        _pi.pin(gpio).function = "input"
        if lFlags in _PULLS:  # with no flag, the kernel leaves the pull alone
            _pi.pin(gpio).pull = _PULLS[lFlags]
    return 0


def gpio_claim_output(handle, gpio, level=0, lFlags=0):
    if gpio in _pi.busy:
        raise error("GPIO busy")
    if not gpio_get_mode(handle, gpio) & _OUTPUT:
        _modes(handle)[gpio] = _IN_USE | _KERNEL_OUTPUT | _OUTPUT | lFlags
        _pi.pin(gpio).output_with_state(level)
    return 0


def gpio_free(handle, gpio):
    if _modes(handle).pop(gpio, None) is None:
        raise error("GPIO not allocated")
    return 0


def gpio_read(handle, gpio):
    if gpio not in _modes(handle):
        gpio_claim_input(handle, gpio)
    return int(_pi.pin(gpio).state)


def gpio_write(handle, gpio, level):
    gpio_claim_output(handle, gpio, level)
    _pi.pin(gpio).state = level
    return 0
