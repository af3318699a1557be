import { isBuiltIn, type ModelChoice } from "./choose-model.js";
import { sizeFromName } from "./model-size.js";
import { isCloud } from "./ollama-api.js";
import { openBackend } from "./open-backend.js";
import { FREE, givenTariff, listedTariff, type Tariff } from "./prices.js";
import { OPENAI_MODEL, OPENAI_URL } from "./providers.js";
import { serverAddress } from "./server-address.js";
import type { Price } from "./types.js";

export interface Quote extends Pick<ModelChoice, "reasoning"> {
  name: string;
  small: boolean;
  tariff?: Tariff;
}

const SHOW_TIMEOUT_MS = 3000;

/** What can be known of a model's size and price with no key, no download and no call to it. */
export async function quoteFor(choice: ModelChoice, prices?: Record<string, Price>): Promise<Quote> {
  const { name, small, tariff } = await describe(choice);
  return {
    name,
    small: choice.small ?? small,
    tariff: givenTariff(prices, name) ?? tariff,
    reasoning: choice.reasoning,
  };
}

async function describe(choice: ModelChoice): Promise<Quote> {
  const { model, provider } = choice;
  if (isBuiltIn(choice)) return { name: String(model ?? "local"), small: true, tariff: FREE };
  const address = typeof model === "object" ? undefined : serverAddress({ ...choice, headers: {} });
  // Ollama's names seldom give a model's size, so its server is asked, if it is up.
  if (!address || address.provider === "ollama") {
    const options = { signal: AbortSignal.timeout(SHOW_TIMEOUT_MS), onNotice: () => {} };
    const backend = await openBackend(choice, options).catch(() => undefined);
    if (backend) return { ...backend.info, tariff: backend.tariff };
  }
  const bare = String(model ?? (address?.baseUrl === OPENAI_URL ? OPENAI_MODEL : "the server's model"));
  const isFree = address?.provider === "ollama" && !isCloud(address, bare);
  const tariff = isFree ? FREE : await listedTariff(bare, address?.provider, address?.baseUrl);
  return { name: provider ? `${provider}:${bare}` : bare, ...sizeFromName(bare), tariff };
}
