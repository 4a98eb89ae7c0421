"""Stands in for the kernel's GPIO character device, behind gpiod's `Chip` and two ioctls.

After gpiolib.c and gpiolib-cdev.c: an inactive open-drain or open-source line is an input, a write
goes through its lines in the order of the request, and a freed line stays as it is, as on a Pi 5.
"""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

from gpiod.line import Bias, Direction, Drive, Value

PULLS = {Bias.PULL_UP: "up", Bias.PULL_DOWN: "down"}


def _iowr(number):
    return 3 << 30 | 16 << 16 | 0xB4 << 8 | number


class Request:
    def __init__(self, pi, config):
        self.fd = self
        self._pi, self._config = pi, config
        for number, line in config.items():
            if line.bias in PULLS:
                pi.pin(number).input_with_pull(PULLS[line.bias])
            if line.direction == Direction.OUTPUT:
                self.set_value(number, line.output_value)

    def set_value(self, number, value):
        line, pin = self._config[number], self._pi.pin(number)
        assert line.direction == Direction.OUTPUT
        high = (value == Value.ACTIVE) != line.active_low
        if line.drive == (Drive.OPEN_DRAIN if high else Drive.OPEN_SOURCE):
            pin.function = "input"
        else:
            pin.output_with_state(high)

    def ioctl(self, request, values):
        bits, mask = values
        chosen = [(1 << i, number) for i, number in enumerate(self._config) if mask >> i & 1]
        if not chosen or request not in (_iowr(0x0E), _iowr(0x0F)):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        if request == _iowr(0x0F):
            for bit, number in chosen:
                self.set_value(number, Value.ACTIVE if bits & bit else Value.INACTIVE)
        else:
            values[0] = sum(
                bit
                for bit, number in chosen
                if self._pi.pin(number).state != self._config[number].active_low
            )

    def release(self):
        self._config = {}


class Chip:
    def __init__(self, pi, path):
        if not pi.permitted:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        self._pi = pi
        self._label = pi.chips[int(Path(path).name.removeprefix("gpiochip"))]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        return False

    def get_info(self):
        return SimpleNamespace(label=self._label)

    def get_line_info(self, number):
        used = number in self._pi.busy
        return SimpleNamespace(used=used, consumer="spi0 CS1" if used else None)

    def request_lines(self, config, consumer):
        assert self._label.startswith("pinctrl-"), f"meddled with {self._label}"
        return Request(self._pi, config)
