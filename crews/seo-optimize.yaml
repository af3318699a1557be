name: seo-optimize
description: Bring an existing article to its targets for reading ease, keyword use, links and length.
extends: seo

inputs: { keywords: null }
agents: { analyst: null, researcher: null, editor: null }

stages:
  serp: null
  keywords: null
  brief: null
  write:
    outlineFrom: null
    refines: true
    publish: { fields: [] }
    metrics: { editorial: null }
    gate:
      thresholds:
        fleschReadingEase: { min: 60 }
        keywordDensity: { min: 1 }
        internalLinks: { min: 3 }
        externalLinks: { min: 2, needs: [context] }
    panel: null
    exits:
      quality_threshold: { action: accept }
      consensus: null
    maxIterations: 1
    approval: false
    reports:
      review: null
      optimization: seo/reports/optimization.md
