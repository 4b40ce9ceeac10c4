// The hits of one search, fetched a page at a time. Only the pages used last are kept, so memory stays flat.

import { address, request } from "../core/api.js";

const PAGE = 120;
const PAGES_KEPT = 10;

export class Results {
  #pages = new Map();
  #fetch;
  total = 0;
  notes = [];

  /** Search, and wait for the first page. `body` is an example to upload. */
  static async of(parameters, signal, { path = "/api/search", body } = {}) {
    const results = new Results();
    results.#fetch = async (offset, limit) => {
      const url = address(path, { ...parameters, offset, limit });
      const response = await request(body ? "POST" : "GET", url, body, { signal });
      results.total = Number(response.headers.get("X-Total"));
      results.notes = JSON.parse(response.headers.get("X-Notes") ?? "[]");
      return response.json();
    };
    await results.#page(0);
    return results;
  }

  /** Hits that are all at hand. */
  static from(hits) {
    const results = new Results();
    results.#fetch = async (offset, limit) => hits.slice(offset, offset + limit);
    results.total = hits.length;
    return results;
  }

  /** The hits from `start` up to `end`. */
  async range(start, end) {
    if (end - start > 4 * PAGE) return this.#fetch(start, end - start);
    const first = Math.floor(start / PAGE);
    const length = Math.ceil(Math.min(end, this.total) / PAGE) - first;
    const pages = await Promise.all(Array.from({ length }, (_, i) => this.#page(first + i)));
    return pages.flat().slice(start - first * PAGE, end - first * PAGE);
  }

  async at(index) {
    return index < 0 ? undefined : (await this.range(index, index + 1))[0];
  }

  #page(number) {
    const page = this.#pages.get(number) ?? this.#fetch(number * PAGE, PAGE);
    page.catch(() => this.#pages.delete(number));
    this.#pages.delete(number);
    this.#pages.set(number, page);
    if (this.#pages.size > PAGES_KEPT) this.#pages.delete(this.#pages.keys().next().value);
    return page;
  }
}
