"""Why an engine has not answered."""

from boardctl.errors import BoardctlError


class EngineError(BoardctlError):
    def __init__(self, headline: str, message: str) -> None:
        super().__init__(message)
        self.headline = headline  # short enough for the display


class EngineFailedError(EngineError):
    """It crashed, hung or talked nonsense. The next search starts it again."""

    def __init__(self, message: str) -> None:
        super().__init__("Engine keeps failing", message)
