from functools import partial

import pytest

from tests.tracking.bench import Bench


@pytest.fixture(params=[("a", 1.0), ("b", 0.65), ("b", 1.35)], ids=["plain", "fast", "slow"])
def new_bench(request):
    white_end, pace = request.param
    return partial(Bench, white_end=white_end, pace=pace)


@pytest.fixture
def bench(new_bench):
    return new_bench()
