/** Keeps the start and the end of a long text, where commands name what they ran and how it failed. */
export function excerpt(text: string, limit: number): string {
  const collector = new Excerpt(limit);
  collector.add(text);
  return collector.toString();
}

/** The same for a text that arrives in pieces, in constant memory. */
export class Excerpt {
  #head = '';
  #tail = '';
  #length = 0;
  readonly #headLimit: number;
  readonly #tailLimit: number;

  constructor(limit: number) {
    this.#headLimit = Math.floor(limit / 4);
    this.#tailLimit = limit - this.#headLimit;
  }

  add(text: string): void {
    this.#length += text.length;
    const room = this.#headLimit - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(Math.max(room, text.length - this.#tailLimit))).slice(-this.#tailLimit);
  }

  toString(): string {
    if (this.#length === this.#head.length + this.#tail.length) return this.#head + this.#tail;
    const head = this.#head.replace(/[\uD800-\uDBFF]$/, '');
    const tail = this.#tail.replace(/^[\uDC00-\uDFFF]/, '');
    return `${head}\n[… ${this.#length - head.length - tail.length} characters left out …]\n${tail}`;
  }
}
