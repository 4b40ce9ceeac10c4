// Pictures, sketches and hums that are searched by. They stay in this browser, under a key that the address names,
// so that Back and reload work for them too.

import { empty } from "../ui/states.js";

const KEPT = 12;

const result = (request) =>
  new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror })).then(() => request.result);

async function store(mode) {
  const opening = indexedDB.open("humlens");
  opening.onupgradeneeded = () => opening.result.createObjectStore("examples");
  return (await result(opening)).transaction("examples", mode).objectStore("examples");
}

/** Keep `{file, ...}`, and return its key. */
export async function keepExample(example, key = Date.now().toString(36)) {
  const examples = await store("readwrite");
  for (const old of (await result(examples.getAllKeys())).slice(0, -KEPT)) examples.delete(old);
  await result(examples.put(example, key));
  return key;
}

export const keptExample = async (key) => result((await store("readonly")).get(key));

export const forgetExamples = async () => result((await store("readwrite")).clear());

/** The view for an address whose example is not kept. */
export const lostExample = () => ({
  title: "Search",
  content: empty(
    "camera",
    "The example is not here",
    "An example stays only in the browser that it was given to. Drop, paste or record it again.",
  ),
});
