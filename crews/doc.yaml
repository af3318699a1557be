name: doc
description: Iterate on any document with a person, from a brief or a draft.

agents:
  writer: { prompt: doc/writer.md }
  critic: { prompt: doc/critic.md }

stages:
  draft:
    agent: writer
    panel:
      reviewers:
        critic: {}
    pause: true
    minIterations: 1
    maxIterations: 10
    exits:
      convergence: { action: accept, threshold: 0.9 }
      max_iterations: { action: stop }
