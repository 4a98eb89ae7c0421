"""What can go wrong with a request, each with a headline that fits the display."""

from boardctl.errors import BoardctlError
from boardctl.model.events import Seconds
from boardctl.services.lichess import patience


class LichessError(BoardctlError):
    def __init__(self, cause: str, headline: str, wait: Seconds = 0.0) -> None:
        super().__init__(cause)
        self.headline = headline
        self.wait = wait  # before it is worth trying again


class NoAnswerError(LichessError):
    """Lichess may have acted on the request, or not."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "No link to Lichess")


class PauseError(LichessError):
    def __init__(self, wait: Seconds) -> None:
        super().__init__("Lichess asks for a pause of a minute", "Lichess: wait a minute", wait)


class TokenError(LichessError):
    def __init__(self) -> None:
        cause = "Lichess does not accept the token; sign in again"
        super().__init__(cause, "Sign in to Lichess again", patience.RETRY_REFUSED)


class RefusalError(LichessError):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"Lichess refused: {reason}", "Lichess refused", patience.RETRY_REFUSED)
        self.status, self.reason = status, reason


class WithdrawnError(Exception):
    """The request was no longer wanted when its turn came, and was not sent."""
