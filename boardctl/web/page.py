"""Starts the page and the broadcast beside a running board. Neither can stop it."""

import asyncio
import importlib
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from boardctl.daemon.board import Board
from boardctl.services.broadcast import Broadcaster
from boardctl.settings import Web
from boardctl.web.network import LOOPBACK
from boardctl.web.pairing import Pairer
from boardctl.web.phones import Phones
from boardctl.web.site import Site

log = logging.getLogger(__name__)

RETRY_SECONDS = 3


@asynccontextmanager
async def serving_page(board: Board, web: Web, *, lan: bool = False) -> AsyncIterator[Site]:
    """With `lan` it is on the network, and every device must pair. Otherwise it is on loopback."""
    phones, broadcaster = Phones(board.runner.data), _broadcaster(board)
    site = Site(board, web, lan, phones, Pairer(board.runner, phones), broadcaster)
    board.handlers |= site.pairer.handlers()
    task = asyncio.create_task(_serve(site))
    try:
        yield site
    finally:
        if broadcaster:
            broadcaster.close()
        task.cancel()
        await asyncio.wait([task])


def _broadcaster(board: Board) -> Broadcaster | None:
    runner, settings = board.runner, board.settings.broadcast
    if not settings.round:
        return None
    broadcaster = Broadcaster(settings, runner.data, runner.snapshot)
    runner.listen(lambda: broadcaster.show(runner.snapshot))
    return broadcaster


async def _serve(site: Site) -> None:
    if not site.web.enabled:
        return
    try:
        with await _listener(site) as listener:
            # On a Pi these imports take a second or so, during which moves must still be read.
            await asyncio.to_thread(importlib.import_module, "boardctl.web.server")
            from boardctl.web.server import serve

            host, port = listener.getsockname()
            site.url = f"http://{LOOPBACK if host == '0.0.0.0' else host}:{port}/"
            site.settled.set()
            log.info("the page is at %s%s", site.url, " and on the network" if site.lan else "")
            async with asyncio.TaskGroup() as tasks:
                if site.lan:
                    tasks.create_task(site.pairer.offer_codes(host, port))
                tasks.create_task(serve(site, listener))
    except Exception:
        log.exception("the page has failed; play goes on without it")
        site.settled.set()


async def _listener(site: Site) -> socket.socket:
    """Keeps trying: the port may come free, and the address may come up after the board does."""
    host, port = site.web.address if site.lan else LOOPBACK, site.web.port
    said = None
    while True:
        try:
            return socket.create_server((host, port))
        except OSError as error:
            if said != (said := os.strerror(error.errno or 0)):
                log.error(
                    "no page yet: cannot listen on %s:%d (%s); --port picks another",
                    host,
                    port,
                    said,
                )
        site.settled.set()
        await asyncio.sleep(RETRY_SECONDS)
