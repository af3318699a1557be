/** Goes with every score that no model had a part in. */
export const CODE_ONLY =
  "Measured by code only, which matches headings and patterns. It cannot see whether statements are true, whether they agree with each other or with sources, or whether they say anything.";
