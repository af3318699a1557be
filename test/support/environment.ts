// No test may reach a developer's own model, store, search account or tracing service.
for (const name of Object.keys(process.env)) {
  if (
    /^(OPENAI_|ANTHROPIC_|GEMINI_|GOOGLE_|AZURE_|OPENROUTER_|OLLAMA_|QUORATE_(?!TEST_)|SERPER_|SERPAPI_|BRAVE_|SEARXNG_|LANGSMITH_|LANGCHAIN_)/.test(
      name,
    )
  ) {
    delete process.env[name];
  }
}
const ADDRESSES = ["HF_ENDPOINT", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OPENROUTER_BASE_URL", "OLLAMA_HOST"];
for (const name of ADDRESSES) process.env[name] = "http://127.0.0.1:9";
// OPENAI_BASE_URL would also choose the model, so OpenAI is barred here. A command that a test starts has no key.
const realFetch = globalThis.fetch;
globalThis.fetch = (url, init) =>
  String(url).includes("//api.openai.com") ? Promise.reject(new Error("A test called OpenAI.")) : realFetch(url, init);
process.env.QUORATE_MODELS = `${process.env.QUORATE_TEST_DIST}/models-none`;
process.env.NO_COLOR = "1";
