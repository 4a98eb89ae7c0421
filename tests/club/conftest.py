import pytest

from boardctl.club.broker import mosquitto
from tests.club.hall import Broker
from tests.web.conftest import browser, visit  # noqa: F401


@pytest.fixture
def broker(tmp_path):
    if not mosquitto():
        pytest.skip("no mosquitto; install it with `sudo apt install mosquitto`")
    broker = Broker(tmp_path).start()
    yield broker
    broker.close()
