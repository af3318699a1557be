import { expect, it } from "vitest";
import { closestPages, readPageList } from "../../src/packs/seo/sources/page-list.js";

const read = (text: string) => readPageList({ name: "pages.txt", text });
const url = "https://shop.example/guides/green-tea";

it.each([
  [
    `<?xml version="1.0"?><urlset><url><loc>\n${url}\n</loc><image:image><image:loc>/a.png</image:loc></image:image></url></urlset>`,
    "Green tea",
  ],
  [`<urlset><url><loc><![CDATA[${url}]]></loc></url></urlset>`, "Green tea"],
  [`# Our pages\r\n${url}\r\n${url}\r\n`, "Green tea"],
  [`${url} Tea, and how to brew it`, "Tea, and how to brew it"],
  [`- [All about tea](${url})`, "All about tea"],
  [`Address,Content Type,Title 1\n${url},text/html,"Tea, brewed"`, "Tea, brewed"],
  [`Brewing tea\t${url}`, "Brewing tea"],
])("reads %j", (text, title) => {
  expect(read(text)).toMatchObject([{ url, title }]);
});

it("says what to give instead of a sitemap index or a file without pages", () => {
  expect(() => read(`<sitemapindex><sitemap><loc>${url}.xml</loc></sitemap></sitemapindex>`)).toThrow(`${url}.xml`);
  expect(() => read("tea\ncake")).toThrow("pages.txt lists no pages");
});

it("ranks pages by the topic, then by the article's words", () => {
  const pages = read("/jobs\n/kettles\n/green-tea-benefits");
  const ranked = closestPages(pages, "green tea", "Boil the kettle.", 3);
  expect(ranked.map((page) => page.url)).toEqual(["/green-tea-benefits", "/kettles", "/jobs"]);
});
