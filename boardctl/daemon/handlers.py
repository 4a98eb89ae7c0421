"""Finds the handler for a request, whether it came by the socket or by HTTP."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, Union

from boardctl.daemon.requests import Answer, Request
from boardctl.formats.malformed import decoded

Kind = TypeVar("Kind", bound=Request[Any])


class Handlers:
    def __init__(self) -> None:
        self._by_kind: dict[type, Callable[[Any], Awaitable[Any]]] = {}

    def add(self, kind: type[Kind], handler: Callable[[Kind], Awaitable[object]]) -> None:
        """The handler gives the request's answer, or raises BoardctlError."""
        self._by_kind[kind] = handler

    async def answer(self, request: Request[Answer]) -> Answer:
        answer: Answer = await self._by_kind[type(request)](request)
        return answer

    def decode(self, line: bytes) -> Request[object]:
        request: Request[object] = decoded(line, Union[*self._by_kind])
        return request
