import { expect, test } from "vitest";
import { pageFetcher } from "../../src/packs/seo/sources/fetch-page.js";
import { isPublicAddress } from "../../src/packs/seo/sources/public-address.js";
import { site } from "./site.js";

const fetcher = (allowHosts: string[], more = {}) =>
  pageFetcher({ allowHosts, signal: new AbortController().signal, ...more });

test("knows a private address by itself, with no connection", () => {
  const closed = ["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.9", "169.254.1.1", "100.64.0.1", "0.0.0.0"];
  const closed6 = ["::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "ff02::1"];
  expect([...closed, ...closed6].filter(isPublicAddress)).toEqual([]);
  expect(["11.0.0.1", "::ffff:11.0.0.1", "2a00::1"].every(isPublicAddress)).toBe(true);
});

test("sends nothing to a private address, however it is written, unless its host is allowed", async () => {
  const { host, port, asked } = await site({ "/a": "<p>Hello</p>" });
  for (const name of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
    await expect(fetcher([])(`http://${name}:${port}/a`)).rejects.toThrow("is a private address");
  expect(asked).toEqual([]);
  expect(await fetcher([host])(`http://${host}/a`)).toBe("<p>Hello</p>");
});

test("checks each redirect's address and robots.txt, and a redirect of robots.txt", async () => {
  const inner = await site({ "/a": "secret" });
  const to = (location: string) => (response) => response.writeHead(302, { location }).end();
  const outer = await site({
    "/robots.txt": "User-agent: *\nDisallow: /closed",
    "/away": to(`http://${inner.host}/a`),
    "/moved": to("/closed"),
    "/round": to("/round"),
    "/mail": to("mailto:someone"),
  });
  const sly = await site({ "/robots.txt": to(`http://${inner.host}/a`) });
  const fetchPage = fetcher([outer.host, sly.host]);
  await expect(fetchPage(`http://${outer.host}/away`)).rejects.toThrow("is a private address");
  await expect(fetchPage(`http://${sly.host}/a`)).rejects.toThrow("is a private address");
  await expect(fetchPage(`http://${outer.host}/moved`)).rejects.toThrow("robots.txt forbids");
  await expect(fetchPage(`http://${outer.host}/round`)).rejects.toThrow("redirects more than 5 times");
  await expect(fetchPage(`http://${outer.host}/mail`)).rejects.toThrow("mailto: addresses are not fetched");
  expect(inner.asked).toEqual([]);
  expect(outer.asked.filter((path) => /robots|closed/.test(path))).toEqual(["/robots.txt"]);
});

test("gives up on what is too large, too slow or no page, and on a site whose robots.txt fails", async () => {
  const { host } = await site({
    "/large": "x".repeat(2000),
    "/slow": (response) => response.writeHead(200).write("<p>"),
    "/pdf": (response) => response.writeHead(200, { "content-type": "application/pdf" }).end(),
  });
  const broken = await site({ "/robots.txt": (response) => response.writeHead(503).end(), "/a": "a" });
  await expect(fetcher([host], { mostBytes: 1000 })(`http://${host}/large`)).rejects.toThrow("larger than");
  await expect(fetcher([host], { timeoutMs: 200 })(`http://${host}/slow`)).rejects.toThrow("took more than 0.2 s");
  await expect(fetcher([host])(`http://${host}/pdf`)).rejects.toThrow("not HTML");
  await expect(fetcher([host])(`http://${host}/gone`)).rejects.toThrow("status 404");
  await expect(fetcher([broken.host])(`http://${broken.host}/a`)).rejects.toThrow("robots.txt gave status 503");
});
