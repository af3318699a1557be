/** Stable codes. Each names something that the caller can fix; the command exits with 2 on all but `store_failed`. */
export type ErrorCode =
  | "invalid_input"
  | "invalid_crew"
  | "invalid_option"
  | "invalid_decision"
  | "invalid_store"
  | "limit_exceeded"
  | "missing_package"
  | "output_unwritable"
  | "output_edited"
  | "run_not_found"
  | "run_busy"
  | "not_resumable"
  | "lease_lost"
  | "store_failed";

/** Says what happened and what to do about it. */
export class QuorateError extends Error {
  override readonly name = "QuorateError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Loads an optional peer dependency, or says what to install. */
export async function importOptional<T>(load: () => Promise<T>, purpose: string, packages: string): Promise<T> {
  try {
    return await load();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new QuorateError("missing_package", `${purpose} needs an optional package: npm install ${packages}`, {
      cause,
    });
  }
}
