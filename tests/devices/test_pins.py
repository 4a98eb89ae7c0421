"""The scanner on gpiozero's real factories, over stand-ins for lgpio and RPi.GPIO."""

from pathlib import Path
from random import Random

import pytest
from gpiozero import PinUnknownPi
from gpiozero.pins import local

from boardctl.devices.buzzer import Buzzer
from boardctl.devices.pins import claim_input, open_pins
from boardctl.devices.scanner import Scanner
from boardctl.errors import BoardctlError
from boardctl.model.events import START_SQUARES, Press, Scan
from boardctl.settings import Wiring
from boardctl.simulator.defects import ALL_SQUARES, Defects
from boardctl.simulator.matrix import SimulatedMatrix
from tests.stand_ins.pi import MODELS, Pi

pytestmark = pytest.mark.filterwarnings("error")

WIRING = Wiring(settle_microseconds=0)
BACKENDS = ["lgpio", "rpigpio"]
SUPPORTED = [(model, "lgpio") for model in MODELS]
SUPPORTED += [(model, "rpigpio") for model in MODELS if not model.startswith("5")]


@pytest.fixture
def boot(monkeypatch, tmp_path):
    def booted(model="4", wiring=WIRING, defects=None, **options):
        pi = Pi(model, SimulatedMatrix(wiring, defects or Defects(bounce=0)), **options)
        pi.boot(monkeypatch, tmp_path / "dev")
        return pi

    return booted


def refusal(backend="auto"):
    with pytest.raises(BoardctlError) as caught:
        open_pins(backend)
    message = str(caught.value)
    assert "\n" not in message
    assert "`boardctl run --simulate`" in message
    assert "`boardctl demo`" in message
    return message


@pytest.mark.parametrize("level", ["low", "high"])
@pytest.mark.parametrize(("model", "backend"), SUPPORTED)
def test_reads_pieces_and_buttons(boot, model, backend, level):
    wiring = Wiring(active=level, buttons_active=level, settle_microseconds=0)
    pi = boot(model, wiring)
    with open_pins(backend) as factory:
        scanner = Scanner(wiring, factory)
        assert scanner.scan() == (START_SQUARES, False, False)
        pieces = Random(model).getrandbits(64)
        pi.matrix.apply(Scan(0, pieces))
        pi.matrix.apply(Press(0, "b"))
        assert scanner.scan() == (pieces, False, True)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_reversed_scan_leaves_the_next_scan_right(boot, backend):
    boot(defects=Defects(reversed_diodes=1 << 3))
    with open_pins(backend) as factory:
        scanner = Scanner(WIRING, factory)
        for _ in range(2):
            assert scanner.scan()[0] == START_SQUARES & ~(1 << 3)
            assert scanner.scan_reversed() == 1 << 3


@pytest.mark.parametrize("level", ["low", "high"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_never_shorts_a_board_without_diodes(boot, backend, level):
    wiring = Wiring(active=level, settle_microseconds=0)
    pi = boot(wiring=wiring, defects=Defects(missing_diodes=ALL_SQUARES))
    with open_pins(backend) as factory:
        scanner = Scanner(wiring, factory)
        assert scanner.scan()[0] == scanner.scan_reversed() == START_SQUARES
        assert pi.outputs() == set()
    assert pi.matrix.short_circuits == 0


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_buzzer_sounds_its_pattern_and_its_pin_is_given_back(boot, backend):
    pi = boot()
    with open_pins(backend) as factory:
        buzzer = Buzzer(claim_input(factory, 18, "down"))
        assert not pi.pin(18).state
        buzzer.play("low", 10.0)
        levels = []
        for now in (10.0, 10.05, 10.1, 10.15, 10.25):
            buzzer.update(now)
            levels.append(pi.pin(18).state)
        assert levels == [True, True, False, True, False]
    assert pi.outputs() == set()


@pytest.mark.parametrize(
    ("libraries", "chosen"), [(("lgpio", "RPi"), "LGPIOFactory"), (("RPi",), "RPiGPIOFactory")]
)
def test_auto_prefers_lgpio(boot, libraries, chosen):
    boot(libraries=libraries)
    assert type(open_pins()).__name__ == chosen


def test_leaves_no_pipe_behind_and_stays_in_its_folder(boot, tmp_path, monkeypatch):
    boot()
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("LG_WD", str(here))
    open_pins().close()
    assert Path.cwd() == here
    assert list(here.iterdir()) == []


def test_off_a_pi_says_so(monkeypatch):
    def unknown():
        raise PinUnknownPi

    monkeypatch.setattr(local, "get_pi_revision", unknown)
    assert "not a Raspberry Pi" in refusal()


def test_names_the_missing_libraries(boot):
    boot(libraries=())
    assert "apt install python3-lgpio" in refusal()
    assert "pip install RPi.GPIO" in refusal("rpigpio")


def test_a_pi_5_with_only_rpi_gpio_is_sent_to_lgpio(boot):
    boot("5, chip 15", libraries=("RPi",))
    assert "apt install python3-lgpio" in refusal()


def test_names_the_group_when_the_chip_is_forbidden(boot):
    boot(permitted=False)
    assert "join the group gpio" in refusal()


def test_will_not_guess_a_chip(boot, tmp_path):
    boot("5, chip 15")
    (tmp_path / "dev/gpiochip15").unlink()
    assert "no gpiochip" in refusal("lgpio")


def test_names_a_pin_that_spi_holds(boot):
    boot(busy={7, 8})
    with open_pins() as factory, pytest.raises(BoardctlError, match=r"GPIO 7: .*busy.*SPI"):
        Scanner(WIRING, factory)
