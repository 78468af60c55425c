"""Turns files as people have them into text and JSON, within limits."""

import codecs
import json
import math
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from companion.core.errors import Malformed
from companion.core.fields import Line, shown
from companion.core.messages import _

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 20
# Once read, a value takes some 70 bytes, and a text is copied several times at up to 4 bytes a character.
MAX_VALUES, MAX_LINE = 2_000_000, 8 * 2**20

# What is left after the decoder's complaint when the text stops inside a word, a number or an escape.
_STUMP = re.compile(r"|t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\?u[0-9a-fA-F]{0,4}")
# Whole lines of comment or code fence, and "#" comments after a value, which JSONC does not have.
_REMARK = re.compile(r'(?m)^[ \t]*+(?:#|//|```).*|("[^"\n#]*+)#[^"\n]*+$')
_NOT_LINES = re.compile(r"(?:\s*+(?://|#|```).*)*+\s*+(\[|\{(?= *\n))")


class BrokenJson(Malformed):
    """Not JSON. It is `cut_short` if all that it lacks is its end."""

    def __init__(self, error: json.JSONDecodeError) -> None:
        reason = _("This is not valid JSON: the fault is at column {column}.").format(column=error.colno)
        super().__init__(reason, error.lineno)
        rest = error.doc[error.pos :].rstrip("\ufffd")
        self.cut_short = error.msg.startswith("Unterminated string") or _STUMP.fullmatch(rest) is not None


def too_large(most: int) -> Malformed:
    return Malformed(_("The file is too large: the limit is {size} MB.").format(size=f"{most / 2**20:.4g}"))


def unreadable(error: OSError, folder: bool = False) -> Malformed:
    words = _("This folder cannot be read: {cause}.") if folder else _("The file cannot be read: {cause}.")
    return Malformed(words.format(cause=error.strerror or error))


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise Malformed(_("This is a folder, not a file."))
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise Malformed(_("There is no such file.")) from None
    except OSError as error:
        raise unreadable(error) from None
    if len(data) > most:
        raise too_large(most)
    return data


def _check_line(line: str) -> None:
    if len(line) > MAX_LINE:
        raise Malformed(_("A line or list is too long: the limit is {size} MB.").format(size=MAX_LINE // 2**20))


def decode(data: bytes) -> str:
    """The text, with plain line ends. A character cut short at the very end becomes U+FFFD."""
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise Malformed(_("The file holds too many values: the limit is {most}.").format(most=MAX_VALUES))
    encoding = json.detect_encoding(data)
    decoder = codecs.getincrementaldecoder(encoding)()
    # A flat battery can leave zeros in place of the last write, even from the middle of a character.
    unit = 2 if "16" in encoding else 4 if "32" in encoding else 1
    written = data[: math.ceil(len(data.rstrip(b"\0")) / unit) * unit]
    try:
        text = decoder.decode(written) + ("\ufffd" if decoder.getstate()[0] else "") + "\0" * (written != data)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Malformed(_("This is not UTF-8 or UTF-16 text. Save the file as UTF-8."), line) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        ((key, _times),) = Counter(key for key, _value in pairs).most_common(1)
        raise Malformed(_("{value} is given twice.").format(value=shown(key)))
    return result


def _no_constant(word: str) -> Any:
    raise Malformed(_("{value} is not a number.").format(value=word))


def _finite(digits: str) -> float:
    number = float(digits)
    if math.isinf(number):
        raise ValueError(digits)
    return number


_CHECKS: dict[str, Any] = {"object_pairs_hook": _object, "parse_constant": _no_constant, "parse_float": _finite}
_DECODER = json.JSONDecoder(**_CHECKS)


def _too_deep(value: Any, room: int = MAX_DEPTH) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_too_deep(item, room - 1) for item in items if isinstance(item, dict | list))


def _decoded(text: str) -> Any:
    """JSONC takes many times as long as JSON, so it reads only text that stops at a comment or a last comma."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if not text.startswith(("/", "#", "`", ",", "]", "}"), error.pos):
            raise
    import jsonc

    # The last comment closes any open string or comment, whose end the library would seek in quadratic time.
    return jsonc.loads(_REMARK.sub(r"\1", text) + '\n/*"*/', **_CHECKS)


def parse_json(text: str) -> Any:
    if not text.strip():
        raise Malformed(_("The file is empty."))
    try:
        value = _decoded(text.rstrip())
        too_deep = text.count("{") + text.count("[") > MAX_DEPTH and isinstance(value, dict | list) and _too_deep(value)
    except json.JSONDecodeError as error:
        raise BrokenJson(error) from None
    except ValueError:
        raise Malformed(_("A number here is too long.")) from None
    except RecursionError:
        too_deep = True
    if too_deep:
        raise Malformed(_("This is nested too deeply: the limit is {most} levels.").format(most=MAX_DEPTH))
    return value


def as_lines(content: str) -> str:
    """JSON Lines from the same objects in one list, or each spread over several lines. Else the text itself."""
    if not (start := _NOT_LINES.match(content)):
        return content
    _check_line(content)
    whole = content if start[1] == "[" else "[" + re.sub(r"(?m)^}(?!,)", "},", content) + "\n]"
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in parse_json(whole))


def rows_of(content: str) -> Iterator[tuple[int, str]]:
    """The rows of JSON Lines that hold something, each with its number."""
    for number, row in enumerate(content.split("\n"), 1):
        _check_line(row)
        if (row := row.strip().lstrip("\ufeff").removesuffix(",")) and not row.startswith(("//", "#", "```")):
            yield number, row


def read_json(path: Path) -> Any:
    return parse_json(decode(read_bytes(path)))


def encode(lines: Iterable[Line]) -> bytes:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode(errors="backslashreplace")
