// Python has discounted and taxed every amount. The page only weighs them by their chances, and adds.

/** Each project's chances, sales and delay as the reader has set them. */
export class Views {
  constructor(book) {
    this.book = book;
    this.changed = new Map();
  }

  of(position) {
    const chances = () => this.book.stages.of(position).map((stage) => stage.chance);
    return this.changed.get(position) ?? { chances: chances(), sales: 1, delay: 0 };
  }

  /** The chance of a launch, and rNPV, which is null for a project without a value. */
  weigh(position, { chances, sales, delay } = this.of(position)) {
    let reached = 1, costs = 0;
    this.book.stages.of(position).forEach((stage, number) => {
      costs += reached * stage.present_cost;
      reached *= chances[number];
    });
    const profit = this.book.projects.get("present_profit", position);
    const rnpv = profit === null ? null : reached * profit * sales * this.book.delays[delay].discount - costs;
    return { launches: reached, rnpv };
  }

  total() {
    const sum = { launches: 0, rnpv: null };
    for (let position = 0; position < this.book.projects.length; position++) {
      const { launches, rnpv } = this.weigh(position);
      sum.launches += launches;
      if (rnpv !== null) sum.rnpv += rnpv;
    }
    return sum;
  }
}
