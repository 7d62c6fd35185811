"""Reads path and query parameters strictly, with errors that name the parameter."""

import re
from collections.abc import Mapping
from typing import Final
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct, inspect

from midgard_contracts.decoding import find_fault, quoted, suggest
from midgard_contracts.errors import ProblemError

MAX_PARAMETERS: Final = 20

_INTEGER: Final = re.compile(r"-?[0-9]{1,30}")


class Parameters:
    """Fills one query type. A field that the path gives cannot come from the query string too."""

    def __init__(self, shape: type[Struct]) -> None:
        info = inspect.type_info(shape)
        assert isinstance(info, inspect.StructType)
        self._shape = shape
        self._numeric = {field.encode_name: _takes_integers(field.type) for field in info.fields}

    def read(self, query_string: bytes, path: Mapping[str, str]) -> Struct:
        given = {name: text for name, text in path.items() if name in self._numeric}
        known = [name for name in self._numeric if name not in given]
        for name, text in _pairs(query_string):
            if name not in known:
                raise _invalid(f"{quoted(name)} is an unknown parameter. {suggest(name, known)}")
            if name in given:
                raise _invalid(f"`{name}` is given twice. Give it once.")
            given[name] = text
        values = {
            name: int(text) if self._numeric[name] and _INTEGER.fullmatch(text) else text
            for name, text in given.items()
        }
        try:
            return msgspec.convert(values, self._shape)
        except msgspec.ValidationError as error:
            raise _invalid(find_fault(values, self._shape) or f"{error}.") from None


def _pairs(query_string: bytes) -> list[tuple[str, str]]:
    try:
        text = query_string.decode("latin-1")
        return parse_qsl(text, keep_blank_values=True, max_num_fields=MAX_PARAMETERS)
    except ValueError:
        raise _invalid(f"A query may have at most {MAX_PARAMETERS} parameters.") from None


def _takes_integers(shape: inspect.Type) -> bool:
    if isinstance(shape, inspect.UnionType):
        return any(map(_takes_integers, shape.types))
    return isinstance(shape, inspect.IntType)


def _invalid(detail: str) -> ProblemError:
    return ProblemError("invalid_request", detail)
