"""The one kind of error that users see."""


class BoardctlError(Exception):
    """Something a person can put right. The message is one line that names the cause."""
