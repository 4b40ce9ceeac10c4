// The public HTTP API, which is all that the page knows of the server.

import { emit } from "./events.js";

/** `status` is 0 when the server cannot be reached. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A path with parameters. Lists repeat their name, and empty values are left out. */
export function address(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
  return query ? `${path}?${query}` : path;
}

export const documentAddress = (id, part = "", parameters = {}) =>
  address(`/api/documents/${encodeURIComponent(id)}${part && "/"}${part}`, parameters);

/** What names a hit as an example or an answer: its id, and for a video also the second of the frame that it shows. */
export const exampleOf = ({ id, kind, start }) => (kind === "video" && start != null ? `${id}@${start}` : id);

export const idOf = (example) => example.split("@")[0];

export const pictureAddress = (example) => documentAddress(idOf(example), "thumbnail", { at: example.split("@")[1] });

/** The raw response. A Blob is sent as it is, and any other body as JSON. */
export async function request(method, url, body, { signal, headers = {} } = {}) {
  if (body !== undefined && !(body instanceof Blob)) {
    [body, headers] = [JSON.stringify(body), { "Content-Type": "application/json", ...headers }];
  }
  const response = await fetch(url, { method, body, headers, signal }).catch((error) => {
    if (error.name === "AbortError") throw error;
    emit("connection", false);
    throw new ApiError(0, "Humlens cannot be reached. Check your connection, and that it is still running.");
  });
  emit("connection", true);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  if (response.status === 401) emit("signed-out");
  throw new ApiError(response.status, detail ?? `The server answered ${response.status}. Try again in a moment.`);
}

/** The number of the change that an edit made in the journal, or null if all was so already. */
export const changeOf = (response) => ({ change: Number(response.headers.get("X-Change")) || null });

const json = async (response) => (response.status === 204 ? changeOf(response) : response.json());

export const get = (path, parameters, signal) =>
  request("GET", address(path, parameters), undefined, { signal }).then(json);
export const post = (url, body, signal) => request("POST", url, body, { signal }).then(json);
export const put = (url, body) => request("PUT", url, body).then(json);
export const patch = (url, body) => request("PATCH", url, body).then(json);
export const remove = (path, parameters) => request("DELETE", address(path, parameters)).then(json);

/** For `catch`, where a thing may be absent or hidden from this user: such an answer becomes null. */
export function absent(error) {
  if (![403, 404, 409].includes(error.status)) throw error;
  return null;
}
