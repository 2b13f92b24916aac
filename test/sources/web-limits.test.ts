import { expect, it, vi } from "vitest";
import { SiteSource } from "../../src/sources/web/site-source.ts";
import { folderOf } from "../support/fixtures.ts";
import { serve } from "../support/servers.ts";

// The pause between two requests.
vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: async () => undefined }));

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const links = (paths) => paths.map((path) => `<a href="${path}">Go on</a>`).join("");

/** `routeOf` gives a path's body, its status, or `{ location }`. */
async function crawled(routeOf, options = { recursive: true }) {
  const { url } = await serve(({ url: path }, response) => {
    const route = (/^\/(?:robots\.txt|sitemap\.xml)$/.test(path) && !options.hasSitemap ? 404 : routeOf(path)) ?? 404;
    if (typeof route === "number") response.writeHead(route).end();
    else if (route.location) response.writeHead(301, route).end();
    else response.writeHead(200, { "content-type": path.endsWith(".xml") ? "text/xml" : "text/html" }).end(route);
  });

  const found = { pages: 0, problems: [], skipped: [] };
  for await (const each of new SiteSource(url, { folder: folderOf(), options }).list({})) {
    if (each.failure) found.problems.push(`${each.failure.code}: ${each.failure.message}`);
    else if (each.skipped) found.skipped.push(each.skipped);
    else found.pages++;
  }
  return found;
}

const told = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

it.each([
  [5, []],
  [6, told(/^too-many-pages/)],
])("reads the five pages that were asked for, of %i", async (count, problems) => {
  const found = await crawled((path) => path + links(many(count - 1, (index) => `/${index}`)), {
    recursive: true,
    maxPages: 5,
  });
  expect(found).toMatchObject({ pages: 5, problems });
});

it("reads paths that start with two slashes, and keeps to robots.txt there too", async () => {
  const routes = {
    "/robots.txt": "User-agent: *\nDisallow: /*private",
    "/": links(["/.//", "/.//a/private"]),
    "//": "Here.",
  };
  const found = await crawled((path) => routes[path], { recursive: true, hasSitemap: true });
  expect(found).toEqual({ pages: 2, problems: [], skipped: ["not allowed by robots.txt"] });
});

it("goes 100 links deep", async () => {
  const found = await crawled((path) => links([`${path}a`]));
  expect(found).toEqual({ pages: 101, problems: [], skipped: ["deeper than the limit of 100"] });
});

it.each([
  [10, 1, []],
  [11, 0, told(/limit of 10 times\. Add the address/)],
])("of %i redirects, follows 10", async (count, pages, problems) => {
  const found = await crawled((path) => (path.length > count ? "Here." : { location: `${path}a` }), {});
  expect(found).toMatchObject({ pages, problems });
});

it.each([
  [10e6, 1, []],
  [10e6 + 1, 0, ["too-large: It is over the limit of 10 MB. Download it, split it into smaller files, and add those."]],
])("of a page of %i bytes, takes 10 MB", async (bytes, pages, problems) => {
  expect(await crawled(() => "Here.".padEnd(bytes), {})).toMatchObject({ pages, problems });
});

it.each([
  [9, 2, /^server-error/],
  [10, 1, /^unfinished/],
])("after %i failures in a row, has read %i pages", async (count, pages, last) => {
  const routes = { "/": links([...many(count, (index) => `/${index}`), "/last"]), "/last": "Here." };
  const found = await crawled((path) => routes[path] ?? 500);
  expect([found.pages, found.problems.at(-1)]).toEqual([pages, ...told(last)]);
});

it("stops after 60 minutes", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const found = await crawled((path) => {
    vi.setSystemTime(Date.now() + 20 * 60_000);
    return links([`${path}a`]);
  });
  expect(found).toMatchObject({ pages: 4, problems: told(/limit of 60 minutes/) });
});

it("reads 20 sitemaps, of which an index is one", async () => {
  const entries = (tag, paths) => paths.map((path) => `<${tag}><loc>${path}</loc></${tag}>`).join("");
  const routeOf = (path) => {
    if (path === "/sitemap.xml")
      return `<sitemapindex>${entries(
        "sitemap",
        many(20, (index) => `/${index}.xml`),
      )}</sitemapindex>`;
    return path.endsWith(".xml") ? `<urlset>${entries("url", [path.replace(".xml", "")])}</urlset>` : path;
  };
  expect((await crawled(routeOf, { recursive: true, hasSitemap: true })).pages).toBe(1 + 19);
});
