# quorate run examples/command-gate/crew.yaml examples/command-gate/guide.md
name: guide
agents:
  writer: { prompt: You write short guides for programmers. Every code sample is valid JavaScript. }
measures:
  brokenSamples: broken-samples.ts
agent: writer
gate:
  thresholds:
    brokenSamples: { max: 0 }
exits:
  quality_threshold: { action: accept }
limits: { measureTimeout: 30s }
