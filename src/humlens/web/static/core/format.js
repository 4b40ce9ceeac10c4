// Values in words.

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const titleOf = (hit) => hit.title || hit.name;
export const joined = (...parts) =>
  parts
    .flat()
    .filter((part) => part)
    .join(" · ");

/** What was typed with commas between it. */
export const listed = (text) =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter((part) => part);

/** 3:07, or 1:03:07. */
export function clock(seconds) {
  const whole = Math.floor(seconds || 0);
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  return whole < 3600
    ? `${Math.floor(whole / 60)}:${two(whole % 60)}`
    : `${Math.floor(whole / 3600)}:${two((whole / 60) % 60)}:${two(whole % 60)}`;
}

export function roughly(seconds) {
  if (seconds < 60) return "under a minute";
  return seconds < 5400 ? count(Math.round(seconds / 60), "minute") : count(Math.round(seconds / 3600), "hour");
}

export function bytes(size) {
  const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 4);
  return `${Number((size / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

const PRECISIONS = [
  [16, { dateStyle: "medium", timeStyle: "short" }],
  [10, { dateStyle: "medium" }],
  [7, { year: "numeric", month: "long" }],
  [0, { year: "numeric" }],
].map(([length, options]) => [length, new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" })]);

/** A camera's wall time, as precise as it was recorded and in no other zone. */
export function wallTime(text) {
  const date = new Date(text.length > 10 ? `${text}Z` : text);
  return isNaN(date) ? text : PRECISIONS.find(([length]) => text.length >= length)[1].format(date);
}

/** A moment in UTC, in the visitor's zone. */
export const moment = (text) => new Date(text).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
