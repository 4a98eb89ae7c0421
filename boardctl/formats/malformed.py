"""Says what is wrong with a request in the sender's terms, where msgspec speaks of types."""

import re
from typing import Any

import msgspec

from boardctl.errors import MalformedError

MAX_LENGTH = 200
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a JSON object",
    "date": "a date, as YYYY-MM-DD",
    "datetime": "a date and time, as YYYY-MM-DDThh:mm:ss",
}
# The first that fits is used. "{field}" is the field that msgspec points at.
_REWORDINGS = (
    (r"Object missing required field `(.*)`", r"\1 is missing"),
    (r"Object contains unknown field `(.*)`", r"there is no field called \1"),
    (r"Invalid (?:enum )?value (.*)", r"{field} cannot be \1"),
    (r"Invalid RFC3339 encoded (\w+)", r"{field} must be `\1`"),
    (r"Expected `str` matching regex .*", "{field} is not in the form that it needs"),
    (r"Expected (`.*?`)(.*?)(?:, got .*)?", r"{field} must be \1\2"),
    (r".*codec can't decode.*", "the request is not UTF-8 text"),
    (r"Input data was truncated", "the request is truncated"),
    (r"JSON is malformed: (.*)", r"the request is not JSON: \1"),
    (r".*recursion.*", "the request is nested too deeply"),
    (r".* out of range", "{field} is out of range"),
)


def decoded(body: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise malformed(error) from None


def malformed(error: Exception) -> MalformedError:
    text, _, place = str(error).partition(" - at `$")
    field = place.strip(".`") or "the request"
    for pattern, wording in _REWORDINGS:
        if found := re.fullmatch(pattern, text, re.DOTALL):
            text = found.expand(wording).replace("{field}", field)
            break
    text = re.sub(r"`(\w+)[ |\w]*`", lambda kind: _KINDS.get(kind[1], kind[1]), text)
    return MalformedError(" ".join(text.split())[:MAX_LENGTH])
