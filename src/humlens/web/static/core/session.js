// Who is signed in: `{name, administrator, groups, password}`. It never settles for a visitor who is not.

import { get } from "./api.js";

export const visitor = new Promise((resolve) => {
  const ask = () => get("/api/session").then(resolve, (error) => error.status === 401 || setTimeout(ask, 3000));
  ask();
});
