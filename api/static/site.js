// Where Caddie is. A proxy may mount it under a prefix such as /caddie/, so no script assumes the root.

const ROOT = new URL("..", import.meta.url);

/** `path` is as the server knows it, such as "/v1/hint". */
export const siteUrl = (path) => new URL(`.${path}`, ROOT).href;
