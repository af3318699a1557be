import { z } from "zod";
import { messageOf, QuorateError } from "../errors.js";
import { redact } from "../models/redact.js";
import type { Problem } from "./views.js";

export function problemOf(error: unknown): Problem {
  if (error instanceof z.ZodError) return { code: "invalid_option", message: z.prettifyError(error) };
  return { code: error instanceof QuorateError ? error.code : "internal", message: redact(messageOf(error)) };
}

export function httpStatusOf({ code }: Problem): 400 | 404 | 409 | 500 {
  if (code === "run_not_found") return 404;
  if (["run_busy", "not_resumable", "output_edited", "lease_lost"].includes(code)) return 409;
  return code === "internal" || code === "store_failed" ? 500 : 400;
}
