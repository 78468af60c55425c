"""Reads the fields of a line or a file, forgiving what can mean only one thing, and names what is wrong."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from companion.core import letters
from companion.core.errors import Malformed
from companion.core.messages import Message, Words, _

Line = dict[str, Any]
Word = TypeVar("Word", bound=str)

FORMAT = 1
MAX_NAME = 60

_WHOLE, _DECIMAL = re.compile(r"[+-]?[0-9]{1,18}"), re.compile(r"[+-]?[0-9]{0,18}\.[0-9]{1,20}")
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Hangul's fillers and empty Braille count as letters and signs
_TRUTHS = {"true": True, "false": False}
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # control characters and surrogates


def tidy(text: str) -> str:
    """One spelling of typed text: composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """What two spellings of a name have in common, whatever their case and spaces."""
    return tidy(text).casefold()


def word(text: str) -> str:
    """One of our own words as somebody typed it: in any case, in a Japanese keyboard's wide letters, or with a stop."""
    return fold(unicodedata.normalize("NFKC", text)).removesuffix(".")


def unquoted(value: object) -> object:
    """The number or truth value that a text spells, as spreadsheets export them. Anything else as it is."""
    if not isinstance(value, str):
        return value
    if _WHOLE.fullmatch(bare := value.strip()):
        return int(bare)
    return float(bare) if _DECIMAL.fullmatch(bare) else _TRUTHS.get(bare.lower(), value)


def printable(value: object) -> str:
    """File names and JSON may hold half of a character, which cannot be printed, drawn or stored."""
    return str(value).encode(errors="replace").decode()


def shown(value: object) -> str:
    """A value as an error quotes it: short, and printable whatever it holds."""
    text = printable(json.dumps(value, ensure_ascii=False, default=str))
    return text if len(text) <= 70 else text[:67] + "…"


def _wrong(sentence: Message, field: Words, value: object, **more: object) -> Malformed:
    return Malformed(sentence.format(field=field, value=shown(value), **more))


def mapping(value: object, field: str) -> Line:
    """An object whose keys are names, left as they are."""
    if not isinstance(value, (dict, Mapping)):  # the first test is far quicker
        raise _wrong(_("“{field}” must be an object in braces, not {value}."), field, value)
    return dict(value)


def fields(value: object, field: str) -> Line:
    """An object whose keys are our own words, in lower case."""
    result: Line = {}
    for key, item in mapping(value, field).items():
        plain = key.strip().lower()
        if plain in result:
            raise Malformed(_("{value} is given twice.").format(value=shown(plain)))
        result[plain] = item
    return result


def required(line: Mapping[str, Any], field: str) -> Any:
    if field not in line:
        raise Malformed(_("“{field}” is missing.").format(field=field))
    return line[field]


def only(line: Iterable[str], known: Iterable[str]) -> None:
    """Refuses a field that is not known, so that a misspelt one is never silently passed over."""
    names = tuple(known)
    for key in line:
        if key not in names:
            words = _("{value} is not known here. Expected: {choices}.")
            raise Malformed(words.format(value=shown(key), choices=", ".join(names)))


def not_misspelt(line: Mapping[str, Any], known: Iterable[str]) -> None:
    """Where other fields are passed over, refuses a list or object under nearly the name of one that is missing."""
    missing = [name for name in known if name not in line]
    for key, value in line.items():
        if isinstance(value, dict | list) and (meant := get_close_matches(key, missing, 1, 0.8)):
            only([key], meant)


def sequence(value: object, field: str, most: int) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise _wrong(_("“{field}” must be a list, not {value}."), field, value)
    if len(value) > most:
        raise Malformed(_("“{field}” is too long: the limit is {most}.").format(field=field, most=most))
    return list(value)


def number(value: object, field: str, least: int, most: int) -> int:
    quoted = isinstance(value, str) and _WHOLE.fullmatch(value.strip())  # not "1.000", which might be a thousand
    if quoted or (isinstance(value, float) and value.is_integer()):
        value = int(value)  # type: ignore[call-overload]
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        words = _("“{field}” must be a whole number from {least} to {most}, not {value}.")
        raise _wrong(words.format(least=least, most=most), field, value)
    return value


def real(value: object, field: str, least: float, most: float) -> float:
    value = unquoted(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        words = _("“{field}” must be a number from {least} to {most}, not {value}.")
        raise _wrong(words.format(least=f"{least:g}", most=f"{most:g}"), field, value)
    return float(value)


def text(value: object, field: str) -> str:
    if not isinstance(value, str):
        raise _wrong(_("“{field}” must be text, not {value}."), field, value)
    return value


def flag(value: object, field: str) -> bool:
    if not isinstance(value := unquoted(value), bool):
        raise _wrong(_("“{field}” must be true or false, not {value}."), field, value)
    return value


def name(value: object, field: Words) -> str:
    """A name that somebody typed: tidied, and free of characters that cannot be shown or stored."""
    text = tidy(value) if isinstance(value, str) and len(value) < 100 * MAX_NAME else ""
    if not text or len(text) > MAX_NAME or _UNSHOWABLE.search(text):
        raise _wrong(_("“{field}” must be a name of 1 to {most} characters, not {value}."), field, value, most=MAX_NAME)
    return text


def typed_name(typed: str) -> str:
    """A new name, without what cannot be seen in it. Stored names are read by `name`, and stay as they are."""
    seen = "".join(map(_seen, letters.letters(typed)))
    if not seen.strip():
        raise Malformed(_("Type a name first."))
    return name(seen, _("Name"))


def _seen(letter: str) -> str:
    """A joiner or selector stays only where it can change a letter's shape."""
    shape = letters.visible(letter)
    if letter.isspace() or (shape.isascii() and shape.strip()):
        return shape or " "
    blank = not shape.strip(_BLANKS) or all(unicodedata.category(each)[0] in "MZ" for each in shape)
    return " " * letter[0].isspace() if blank else letter


def choice(value: object, field: str, choices: Iterable[Word]) -> Word:
    """The one of `choices` (words, names or a StrEnum) that the value spells."""
    words = tuple(choices)
    if isinstance(value, str):
        if value in words:
            return words[words.index(value)]
        loose = _loose(value)
        for each in words:
            if _loose(each) == loose:
                return each
        if len(alike := [each for each in words if word(_loose(each)) == word(loose)]) == 1:
            return alike[0]
    raise _wrong(_("“{field}” must be one of {choices}, not {value}."), field, value, choices=", ".join(words))


def _loose(text: str) -> str:
    return fold(text).replace("_", " ").replace("-", " ")


def check_format(document: Mapping[str, Any]) -> None:
    """Refuses a file that a later version wrote, since reading it here could lose part of it."""
    version = number(required(document, "format"), "format", 1, 1_000_000)
    if version > FORMAT:
        words = _("This file is in format {version}, which is newer than this app. Update the app to open it.")
        raise Malformed(words.format(version=version))
