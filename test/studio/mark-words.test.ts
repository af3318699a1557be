import { expect, test } from "vitest";
import { markWords } from "../../src/studio/ui/mark-words.js";
import { markdownHtml } from "../../src/studio/ui/markdown.js";

const mark = (before, after) => markWords(markdownHtml(before), markdownHtml(after));

test("words are marked inside the rendered text, and never across a tag or an entity", () => {
  expect(mark("Ship **it soon** & rest.", "Ship **it by May** now < rest.")).toEqual([
    "<p>Ship <strong>it <del>soon</del></strong> <del>&amp;</del> rest.</p>",
    "<p>Ship <strong>it <ins>by May</ins></strong> <ins>now &lt;</ins> rest.</p>",
  ]);
});

test("a link whose address changed is marked, although its words did not", () => {
  expect(mark("See [this](https://a.example).", "See [this](https://b.example).")[1]).toContain("<ins>this</ins>");
});

test("text without spaces is compared by the character", () => {
  expect(mark("我们的目标", "我们的新目标")[1]).toBe("<p>我们的<ins>新</ins>目标</p>");
});
