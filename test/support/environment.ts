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
process.env.HF_ENDPOINT = "http://127.0.0.1:9";
process.env.QUORATE_MODELS = `${process.env.QUORATE_TEST_DIST}/models-none`;
process.env.NO_COLOR = "1";
