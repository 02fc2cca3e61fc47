"""CPU seconds to score, value and fund a list of assets, once the model is cached."""

import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis import Study
from analysis.data.export import write_table


def a_list(study: Study, n: int) -> pd.DataFrame:
    rng = np.random.default_rng(n)
    rows = study.table.ongoing().sample(n, random_state=n)[["indication", "phase", "mechanism"]]
    money = {"peak_sales": rng.lognormal(6.5, 0.9, n), "cost": rng.lognormal(3.8, 0.8, n)}
    return rows.assign(drug=[f"Drug {number}" for number in range(n)], must_fund=np.arange(n) % 20 == 0, **money)


def steps(folder: Path, **settings: object) -> Iterator[str]:
    """Does each step, and then names it."""
    portfolio = Study(assets=folder / "list.csv", jobs=1, **settings).portfolio
    portfolio.forecast()
    yield "read and score"
    valuation, funding = portfolio.valuation, portfolio.funding
    valuation.values(), valuation.futures(), valuation.tornado(), valuation.cash_flows()
    yield "value"
    funding.plan, funding.launches()
    yield "plan"
    funding.frontier(), funding.must_fund_costs(), funding.survival()
    yield "frontier, must-funds, survival"
    write_table(portfolio.ledger(), folder / "ledger.xlsx")
    yield "workbook"


def main(sizes: list[int]) -> None:
    warnings.simplefilter("ignore")
    study, found = Study(jobs=1), {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        study.forecast(a_list(study, 10))
        for n in sizes:
            a_list(study, n).to_csv(folder / "list.csv", index=False)
            for limit, amount in {"budget": 50 * n, "annual_budget": 10 * n}.items():
                clock, seconds = time.process_time(), {}
                for step in steps(folder, **{limit: amount}):
                    seconds[step], clock = time.process_time() - clock, time.process_time()
                found[n, limit] = seconds
    print(pd.DataFrame(found).round(1).to_string())


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [40, 1000])
