// Writing the query language. Only the server parses it.

import { address } from "./api.js";

export const term = (field, value) =>
  `${field}:${/^[^\s()"“„«^]+$/.test(value) ? value : `"${String(value).replaceAll('"', '""')}"`}`;

export const searchAddress = (q, more = {}) => address("/search", { q, ...more });

/** A query narrowed by one more term. */
export const narrowed = (query, added) => `${/\sor\s/i.test(query) ? `(${query})` : query} ${added}`.trim();
