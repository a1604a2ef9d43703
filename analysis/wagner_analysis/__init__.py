"""Reads the records of wagner's runs, and draws reports from them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .record import Record, RecordError, read_record

__all__ = ["Record", "RecordError", "read_record"]


def __getattr__(name: str) -> Any:
    # Loaded late, so that the checker runs without any library.
    if name not in __all__:
        raise AttributeError(name)
    from . import record

    return getattr(record, name)
