import pytest

from tests.review.engines import only


@pytest.fixture
def engines(tmp_path, monkeypatch):
    """Makes it look as if just the named ones were installed."""
    return lambda *names: only(names, tmp_path / "bin", monkeypatch)
