// What distant parts of the page tell each other.
//
//   activity     what indexing is doing
//   changed      documents or annotations were changed, so what is shown may be stale
//   connection   whether the last request reached the server
//   indexed      indexing has brought something new
//   installed    a view has been put on the page
//   navigated    the address has changed
//   placing      the scroll position is being noted, in the object that comes with it
//   signed-out   the server asks for a sign-in

const bus = new EventTarget();

export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, action, signal) => bus.addEventListener(name, (event) => action(event.detail), { signal });
