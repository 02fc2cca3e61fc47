"""Numbers as people write them, in a cell or a setting: `1.234,5`, `45%`, `(2.5)`, `$1.2bn`. And their units."""

import math
import re
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

# Money is held in millions. Each magnitude's power of ten from there:
WHOLE_UNITS = -6
_POWERS = dict.fromkeys(["k", "000", "000s", "thousand", "thousands"], -3)
_POWERS |= dict.fromkeys(["m", "mm", "mn", "mio", "million", "millions"], 0)
_POWERS |= dict.fromkeys(["b", "bn", "billion", "billions"], 3)
_CURRENCIES = {"us$": "$", "usd": "$", "eur": "€", "gbp": "£", "jpy": "¥"} | {sign: sign for sign in "$€£¥"}
_CURRENCIES |= {code.lower(): f"{code} " for code in ("CHF", "CAD", "AUD", "CNY", "DKK", "SEK")}

CURRENCY, _MAGNITUDE = ("|".join(map(re.escape, names)) for names in (_CURRENCIES, _POWERS))
_NUMBER = re.compile(
    rf"(?P<sign>[-+(]?)(?P<before>{CURRENCY})?(?P<inner>-?)(?P<digits>[.,]?\d[\d.,]*)(?P<exponent>e[-+]?\d\d?)?"
    rf"(?P<suffix>%|{_MAGNITUDE})?(?P<after>{CURRENCY})?\)?"
)
_UNIT = re.compile(rf"(?:in)?(?P<before>{CURRENCY})?(?:in)?(?P<suffix>%|{_MAGNITUDE})?(?:of)?(?P<after>{CURRENCY})?")
# Full-width signs and digits, as East Asian keyboards type them, and the true minus.
_PLAIN = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0xFFE5: ord("¥"), ord("−"): ord("-")}
_MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and the one between thousands


class Scale(NamedTuple):
    """What stands beside a number. `power` is None where no magnitude is named."""

    currency: str = ""
    power: int | None = None
    percent: bool = False


class Written(NamedTuple):
    """A number's value under each decimal mark, `point` or `comma`, with which its digits make sense."""

    values: dict[str, Decimal]
    unit: Scale = Scale()


def take_apart(value: object) -> Written | None:
    """The parts of a number, or None if it is none.

    >>> take_apart("€1,2bn")
    Written(values={'comma': Decimal('1.2')}, unit=Scale(currency='€', power=3, percent=False))
    """
    if isinstance(value, Real | Decimal):
        return Written(dict.fromkeys(_MARKS, Decimal(str(float(value))))) if math.isfinite(value) else None
    if not (found := _NUMBER.fullmatch(re.sub(r"[\s'’]", "", str(value).translate(_PLAIN)).casefold())):
        return None
    sign = "-" if found["sign"] in ("-", "(") or found["inner"] else ""
    values = {
        name: Decimal(sign + found["digits"].replace(other, "").replace(mark, ".") + (found["exponent"] or ""))
        for name, (mark, other) in _MARKS.items()
        if re.fullmatch(rf"(\d*|[1-9]\d{{0,2}}(\{other}\d{{3}})+)(\{mark}\d*)?", found["digits"])
    }
    return Written(values, _unit(found)) if values else None


def read_unit(text: str) -> Scale | None:
    """A unit on its own, as in a header. A currency without a magnitude means whole dollars or euros.

    >>> read_unit("(in USD millions)"), read_unit("€").power, read_unit("years")
    (Scale(currency='$', power=0, percent=False), -6, None)
    """
    found = _UNIT.fullmatch(re.sub(r"[\s_,'’()\[\]]", "", text.translate(_PLAIN)).casefold())
    if not found or not any(found.groups()):
        return None
    unit = _unit(found)
    return unit._replace(power=WHOLE_UNITS) if unit.currency and unit.power is None else unit


def _unit(found: re.Match[str]) -> Scale:
    currency = _CURRENCIES.get(found["before"] or found["after"], "")
    return Scale(currency, _POWERS.get(found["suffix"]), found["suffix"] == "%")
