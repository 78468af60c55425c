"""Reads JSON into a dataclass by its annotations, with cattrs, and refuses in the words of `fields`.

`Annotated[int, between(1, 6)]` checks a value first. Any function of a value and its field's name can stand there.
"""

import dataclasses
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from cattrs import AttributeValidationNote, BaseValidationError, Converter
from cattrs.gen import make_dict_structure_fn

from companion.core import fields
from companion.core.errors import Malformed
from companion.core.messages import Message, _

Form = TypeVar("Form")
Check = Callable[[Any, str], Any]

_LATER = ""  # a hook is not told its field's name, so `read` puts that into the refusal
_UNEXPECTED = _("“{field}” is not in the form that is expected.")


def between(least: float, most: float) -> Check:
    """For a whole number if both limits are."""
    if isinstance(least, int) and isinstance(most, int):
        return lambda value, field: fields.number(value, field, least, most)
    return lambda value, field: fields.real(value, field, least, most)


def at_most(items: int) -> Check:
    return lambda value, field: fields.sequence(value, field, items)


def read(value: object, field: str, form: type[Form]) -> Form:
    """Raises Malformed, naming the innermost field at fault. A form with `STRICT` set refuses fields that it lacks."""
    try:
        return _converter.structure(value, form)
    except (BaseValidationError, Malformed) as caught:
        error: BaseException = caught
    while isinstance(error, BaseValidationError):
        error = error.exceptions[0]
        notes = getattr(error, "__notes__", ())
        field = next((note.name for note in notes if isinstance(note, AttributeValidationNote)), field)
    if isinstance(error, KeyError):
        fields.required({}, field)
    if not isinstance(error, Malformed):
        raise Malformed(_UNEXPECTED.format(field=field))
    if isinstance(error.reason, Message) and ("field", _LATER) in error.reason.values:
        raise Malformed(error.reason.format(field=field))
    raise error


def _checked(value: object, form: Any) -> Any:
    inner, *checks = get_args(form)
    for check in checks:
        value = check(value, _LATER)
    return _converter.structure(value, inner)


def _is_sequence(form: object) -> bool:
    return get_origin(form) in (tuple, list)


def _sequence(value: object, form: Any) -> Any:
    items, kinds = fields.sequence(value, _LATER, sys.maxsize), get_args(form)
    if get_origin(form) is list or kinds[-1] is ...:
        kinds = kinds[:1] * len(items)
    if len(kinds) != len(items):
        raise Malformed(_UNEXPECTED.format(field=_LATER))
    return get_origin(form)(map(_converter.structure, items, kinds))


def _dataclass_hook(form: Any) -> Callable[[object, Any], Any]:
    hints = get_type_hints(form, include_extras=True)
    for each in dataclasses.fields(form):  # cattrs would drop the checks of an annotation that is a string
        each.type = hints[each.name]
    structure = make_dict_structure_fn(form, _converter)

    def hook(value: object, _form: Any) -> Any:
        given = fields.fields(value, _LATER)
        if getattr(form, "STRICT", False):
            fields.only(given, (each.name for each in dataclasses.fields(form)))
        return structure(given, form)

    return hook


# Left alone, cattrs would take "no" for true, 2.5 for 2 and "12" for the point (1, 2).
_converter = Converter()
_converter.register_structure_hook(bool, lambda value, _form: fields.flag(value, _LATER))
_converter.register_structure_hook(int, lambda value, _form: fields.number(value, _LATER, -sys.maxsize, sys.maxsize))
_converter.register_structure_hook(str, lambda value, _form: fields.text(value, _LATER))
_converter.register_structure_hook(StrEnum, lambda value, form: fields.choice(value, _LATER, form))
_converter.register_structure_hook_func(_is_sequence, _sequence)
_converter.register_structure_hook_func(lambda form: hasattr(form, "__metadata__"), _checked)
_converter.register_structure_hook_factory(dataclasses.is_dataclass, _dataclass_hook)
