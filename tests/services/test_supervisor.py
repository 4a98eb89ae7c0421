import asyncio

from boardctl.errors import StorageError
from boardctl.services import supervisor
from boardctl.services.supervisor import Supervisor


def test_a_failure_is_shown_and_the_service_started_again(monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "FIRST_PAUSE", 0)
    failures, shown = [KeyError("a bug"), StorageError("the games cannot be read")], []

    async def run():
        recovered = asyncio.Event()

        async def service(report):
            if failures:
                raise failures.pop(0)
            report(None)
            recovered.set()
            await asyncio.Future()

        services = Supervisor(lambda: shown.append(services.troubles.get("engine")))
        services.start("engine", service)
        await recovered.wait()
        await services.close()

    asyncio.run(run())
    assert "being restarted" in shown[0]
    assert shown[1:] == ["the games cannot be read", None]
    assert "KeyError: 'a bug'" in caplog.text
