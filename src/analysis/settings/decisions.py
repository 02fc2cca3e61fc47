"""Settings for what a portfolio is worth, and what to fund."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from analysis.errors import InputError
from analysis.settings.amounts import WHOLE_UNITS, take_apart
from analysis.settings.base import Group

_TOO_MANY_MILLIONS = 1e6  # no budget or payment is that large


def millions(amount: float | str, unit: str) -> float:
    """An amount from the settings in `unit`, the millions in which all money is held.

    >>> millions(900, "€M"), millions("$1.2bn", "$M"), millions("$50,000,000", "$M")
    (900.0, 1200.0, 50.0)
    """
    number, currency = _read_amount(amount)
    if not unit.startswith(currency):
        raise InputError(f"The settings give {amount}, but the assets' money is in {unit}. Convert it to that.")
    return number


def _read_amount(amount: Any) -> tuple[float, str]:
    written = take_apart(amount)
    if written is None or "point" not in written.values or written.unit.percent or written.values["point"] < 0:
        raise ValueError("it must be an amount of money, such as 900, 900M or $1.2bn")
    number, (currency, power, _) = written.values["point"], written.unit
    if power is None and number >= _TOO_MANY_MILLIONS:
        if not currency:
            raise ValueError(f"a bare amount is in millions, so did you mean {float(number) / 1e6:g}")
        power = WHOLE_UNITS
    return float(number.scaleb(power or 0)), currency


def _amount(given: Any) -> float | str:
    """A number of millions. An amount that names its currency stays as typed, until the assets' is known."""
    number, currency = _read_amount(given)
    return given if currency or number >= _TOO_MANY_MILLIONS else number


def _by_year(given: Any) -> Any:
    if not isinstance(given, dict | list | tuple):
        return given if given is None else _amount(given)
    if not isinstance(given, dict) or not all(str(year).isdecimal() and len(str(year)) == 4 for year in given):
        raise ValueError("it takes one amount, or amounts by calendar year, such as {2028: 90, 2029: 120}")
    return {int(year): _amount(amount) for year, amount in given.items()}


def _percent(value: Any) -> Any:
    return float(value.removesuffix("%")) / 100 if isinstance(value, str) and value.endswith("%") else value


def _tiers(royalties: Any) -> Any:
    """One rate stands for a single tier."""
    return royalties if isinstance(royalties, dict) else {0: royalties}


Share = Annotated[float, BeforeValidator(_percent), Field(ge=0, le=1)]
Amount = Annotated[float | str, BeforeValidator(_amount)]


class Deal(Group):
    """The terms of a licence, in millions."""

    upfront: Amount = 0.0
    milestones: dict[Literal["I", "II", "III", "review"], Amount] = {}
    """What is paid when each stage is passed."""

    royalties: Annotated[dict[Amount, Share], BeforeValidator(_tiers)] = {}
    """The rate on the part of a year's sales above each threshold, up to the next."""


class DecisionSettings(Group):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # an ID may look like a number

    portfolio: str | tuple[str, ...] = ()
    """Companies, therapeutic areas or projects. The default is your list, or else the company with most projects."""

    what_if: dict[str, Any] = {}
    """Columns to change, each with one value or a list to try. The default tries what a sponsor can choose."""

    budget: Amount | None = None
    """A limit on all expected remaining spending, in millions. Without any budget, half of all is tried."""

    annual_budget: Annotated[float | str | dict[int, float | str] | None, BeforeValidator(_by_year)] = None
    """A limit on expected spending in every calendar year, in millions; or in some, as `{2028: 90, 2029: 120}`."""

    discount_rate: Share = 0.10
    """The yearly rate at which rNPV discounts. The risk of failure is counted apart, so it is not part of this."""

    tax_rate: Annotated[Share, Field(lt=1)] = 0.0
    """The share of profits that is paid in tax, and of costs that is saved in it."""

    ramp_years: float = Field(default=5, ge=0, le=50)
    """The years from launch to peak sales, for an asset that gives none."""

    sales_years: float = Field(default=10, ge=1, le=50)
    """The years from launch until sales begin to fall, for an asset that gives none."""

    margin: Share = 0.5
    """Profit as a share of sales, for an asset that gives none."""

    erosion: Share = 0.5
    """The share by which sales fall each year after `sales_years`, for an asset that gives none. 1 ends them."""

    deal: Deal | None = None
    """A licence to value: `{upfront: 50, milestones: {III: 80, review: 120}, royalties: {0: 8%, 500: 12%}}`."""

    def amounts(self) -> list[float | str]:
        """Every amount of money among these settings, as it was given."""
        deal, annual = self.deal, self.annual_budget
        limits = [self.budget, *(annual.values() if isinstance(annual, dict) else [annual])]
        payments = [deal.upfront, *deal.milestones.values(), *deal.royalties] if deal else []
        return [amount for amount in (*limits, *payments) if amount is not None]
