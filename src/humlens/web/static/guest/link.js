// The addresses below the guest link that is open.

import { address } from "../core/api.js";

export const base = location.pathname.replace(/\/$/, "");

export const addressOf = (id, part, parameters) => address(`${base}/documents/${id}/${part}`, parameters);
