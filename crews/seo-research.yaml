name: seo-research
description: Analyse the search results for a keyword, and map the keywords around it.
extends: seo

inputs: { words: null, pages: null, neverLink: null }
agents: { writer: null, editor: null }
stages: { brief: null, write: null }
