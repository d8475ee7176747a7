// The API reference: Swagger UI, with a search that also finds fields, limits and error codes.

import { storedKey } from "./key.js";
import { siteUrl } from "./site.js";

const MOST_FINDS = 8;

const spec = await (await fetch(siteUrl("/openapi.json"))).json();
const { schemas } = spec.components;

const holds = (text, phrase) => text.toLowerCase().includes(phrase.trim().toLowerCase());

function withSchemas(part, seen = new Set()) {
  const expand = (key, value) =>
    key === "$ref" && !seen.has(value) ? withSchemas(schemas[value.split("/").pop()], seen.add(value)) : value;
  return JSON.stringify(part, expand);
}

function opsFilter(tags, phrase) {
  const matches = (route) =>
    holds(withSchemas([route.get("path"), spec.paths[route.get("path")][route.get("method")]]), phrase);
  return tags
    .map((tag) => tag.update("operations", (routes) => routes.filter(matches)))
    .filter((tag) => tag.get("operations").size);
}

// The rows of the introduction's tables, and each field with its meaning.
const entries = new Set([
  ...[...spec.info.description.matchAll(/^\| (.+) \|$/gm)].map(([, row]) => row.replaceAll(" | ", ": ")),
  ...Object.values(schemas).flatMap(({ properties }) =>
    Object.entries(properties).map(([name, field]) => `${name}: ${field.description}`),
  ),
]);

const FilterContainer =
  (Original, { React: { createElement } }) =>
  (props) => {
    const phrase = props.layoutSelectors.currentFilter();
    const found = [...entries].filter(
      (entry) => phrase.length > 2 && holds(entry, phrase) && !entry.includes(": Only in a"),
    );
    const relabel = (box) =>
      box?.querySelector("input")?.setAttribute("placeholder", "Find a route, a field or an error code");
    const items = found
      .slice(0, MOST_FINDS)
      .map((entry) => createElement("li", { key: entry }, entry.replaceAll("`", "")));
    return createElement(
      "div",
      { ref: relabel },
      createElement(Original, props),
      createElement("ul", { id: "finds" }, items),
    );
  };

// Requests go to where this page came from, with any prefix that a proxy has put before it.
const updateJsonSpec = (update) => (loaded) => update({ ...loaded, servers: [{ url: siteUrl("/").slice(0, -1) }] });
const statePlugins = { spec: { wrapActions: { updateJsonSpec } } };

const useKey = () => (storedKey() ? viewer.preauthorizeApiKey("key", storedKey()) : viewer.authActions.logout(["key"]));

const viewer = SwaggerUIBundle({
  url: siteUrl("/openapi.json"),
  dom_id: "#reference",
  plugins: [() => ({ fn: { opsFilter }, wrapComponents: { FilterContainer }, statePlugins })],
  deepLinking: true,
  filter: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  defaultModelExpandDepth: 2,
  validatorUrl: null,
  onComplete: () => storedKey() && useKey(),
});
window.addEventListener("keychange", useKey);
