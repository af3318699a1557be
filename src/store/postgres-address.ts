import { messageOf, QuorateError } from "../errors.js";

/** A PostgreSQL URL as it may be shown, and its failures as they may be told: without the password. */
export interface PostgresAddress {
  location: string;
  failure(error: unknown): QuorateError;
}

/** Refused credentials, a database that is not there, and missing rights: trying again will not help. */
const UNUSABLE = /^(28...|3D000|42501)$/;

export function postgresAddress(url: string): PostgresAddress {
  // The user's name may stand before an empty host, for a socket, which URL refuses.
  const parsable = url.replace("@/", "@socket/");
  const parsed = URL.canParse(parsable) ? new URL(parsable) : undefined;
  // An @ after the host means that a password was cut short at a / or #, and the rest of it would be shown.
  if (!parsed || `${parsed.pathname}${parsed.hash}`.includes("@") || /^[^=]*@/.test(parsed.search)) {
    throw new QuorateError(
      "invalid_store",
      "The store's URL is malformed. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
        "and percent-encode any / ? # or @ in the password.",
    );
  }
  const location = `${parsed.protocol}//${parsable === url ? parsed.host : ""}${parsed.pathname}`;
  const secrets = [parsed.password, decode(parsed.password), parsed.searchParams.get("password") ?? ""].filter(Boolean);
  return {
    location,
    // The cause is left out, since the driver's errors can carry the connection's settings.
    failure(error: unknown): QuorateError {
      if (error instanceof QuorateError) return error;
      const code = String((error as { code?: unknown }).code);
      const reason = secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), messageOf(error) || code);
      return UNUSABLE.test(code)
        ? new QuorateError(
            "invalid_store",
            `Cannot use the store at ${location}: ${reason}. Check the URL, and that its user may write to the database.`,
          )
        : new QuorateError(
            "store_failed",
            `The store at ${location} failed: ${reason}. Check that the database is up and can write, then try again.`,
          );
    },
  };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
