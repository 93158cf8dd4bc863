export interface Link {
  id?: string;
  uri: string;
}

/** Room for a distinct link on every row of the scrollback. Past it, the least recently printed are forgotten. */
const MAX_TOTAL_LENGTH = 2 * 1024 * 1024;
/** Counted for each link on top of its text, which bounds the number of short ones. */
const LINK_COST = 64;

/** The targets of one terminal's OSC 8 links, by the number that its cells hold. */
export class LinkTable {
  readonly #numbers = new Map<string, number>();
  readonly #links = new Map<number, Link>();
  #lastNumber = 0;
  #length = 0;

  add(link: Link): number {
    const key = `${link.id ?? ''};${link.uri}`;
    const number = this.#numbers.get(key) ?? ++this.#lastNumber;
    if (!this.#numbers.delete(key)) {
      this.#links.set(number, link);
      this.#length += key.length + LINK_COST;
    }
    this.#numbers.set(key, number);
    if (this.#length > MAX_TOTAL_LENGTH) this.#forgetOldest();
    return number;
  }

  get(number: number): Link | undefined {
    return this.#links.get(number);
  }

  #forgetOldest(): void {
    for (const [key, number] of this.#numbers) {
      if (this.#length < MAX_TOTAL_LENGTH * 0.9) return;
      this.#numbers.delete(key);
      this.#links.delete(number);
      this.#length -= key.length + LINK_COST;
    }
  }
}
