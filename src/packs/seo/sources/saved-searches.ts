import type { Subject } from "../../../crew/crew.js";
import { comparable } from "../../../document/plain-text.js";
import { readSavedSearches, type SearchResults } from "../../../sources/search-reply.js";
import { inputFile } from "./input-file.js";

/** The replies in the `serp` input. */
export function savedSearches(given: Pick<Subject, "inputs" | "sources">): SearchResults[] {
  const file = inputFile(given, "serp");
  return file ? readSavedSearches(file.text, file.name) : [];
}

/** The reply for the keyword, or else the first. */
export function searchFor(saved: readonly SearchResults[], keyword: string): SearchResults | undefined {
  return saved.find(({ query }) => comparable(query) === comparable(keyword)) ?? saved[0];
}
