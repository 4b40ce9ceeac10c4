// What a search can name. It changes only when the server is restarted, so it is asked for once.

import { get } from "./api.js";

let known;

export const language = async () => (known ??= await get("/api/language"));
