"""Figures as people read them. JSON holds null where a prediction is infinite."""

import math

YEAR = 365.25 * 86400


def _digits(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "unknown"
    if seconds >= 1e6 * YEAR:
        return f"{count(seconds / YEAR)} years"
    size, unit = time_unit(seconds)
    return f"{_digits(seconds / size)} {unit}"


def time_unit(seconds: float) -> tuple[float, str]:
    """The unit that suits a span, and its length in seconds."""
    for size, unit in ((YEAR, "years"), (86400, "days"), (3600, "h"), (60, "min"), (1, "s")):
        if seconds >= 2 * size:
            return size, unit
    return 1e-3, "ms"


def size(byte_count: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"):
        if byte_count < 1024:
            return f"{_digits(byte_count)} {unit}"
        byte_count /= 1024
    return f"{count(byte_count * 1024**7)} B"


def count(value: float | None) -> str:
    if value is None:
        return "unknown"
    if value >= 1e5 or 0 < value < 1e-3:
        return f"2^{math.log2(value):.2f}"
    return _digits(value)


def percent(share: float) -> str:
    return f"{100 * share:.0f}%"
