// The tables that Python wrote, column by column. A column of text holds each distinct value once.

const cell = (column, row) => column.codes ? column.texts[column.codes[row]] ?? null : column[row];

export class Frame {
  constructor(columns) {
    this.columns = columns;
    this.length = columns.position.length;
  }

  get(name, row) {
    return name in this.columns ? cell(this.columns[name], row) : null;
  }

  row(row) {
    return new Proxy({}, { get: (_, name) => this.get(name, row) });
  }

  /** The rows that belong to the project at `position`. They are sorted by it. */
  of(position) {
    const positions = this.columns.position, rows = [];
    let low = 0, high = this.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (positions[middle] < position) low = middle + 1;
      else high = middle;
    }
    while (positions[low] === position) rows.push(this.row(low++));
    return rows;
  }

  /** Marks in `found` the position of each row that has `word` in one of these columns. */
  search(names, word, found) {
    for (const column of names.map((name) => this.columns[name]).filter((column) => column?.codes)) {
      column.folded ??= column.texts.map(fold);
      const hits = column.folded.map((text) => text.includes(word));
      column.codes.forEach((code, row) => hits[code] && (found[this.columns.position[row]] = 1));
    }
  }
}

/** Text without its letter case, accents, hyphens and apostrophes. */
export const fold = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Pd}'’]/gu, "").toLowerCase();
