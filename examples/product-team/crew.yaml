# yaml-language-server: $schema=../../crew.schema.json
# quorate run examples/product-team/crew.yaml examples/pid/initiative.md
extends: pid
name: product-team
description: Six roles of a product team refine an initiative. The product manager writes, and the other five vote.

agents:
  analyst: null
  writer: null
  critic: null
  editor: null
  product_manager: { prompt: prompts/product-manager.md }
  engineering_manager: { prompt: prompts/engineering-manager.md }
  designer: { prompt: prompts/designer.md }
  functional_analyst: { prompt: prompts/functional-analyst.md }
  scrum_master: { prompt: prompts/scrum-master.md }
  market_analyst: { prompt: prompts/market-analyst.md, tools: [search] }

agent: product_manager
analyst: market_analyst

# The five metrics of pid keep their measures, questions and targets, and get new owners.
metrics:
  completeness: { reviewers: [functional_analyst] }
  coherence: { reviewers: [functional_analyst] }
  feasibility: { reviewers: [engineering_manager] }
  marketValidation: { reviewers: [market_analyst] }
  clarity:
    reviewers: [designer]
    checklist:
      unhappy_path:
        question: Does it say what a user sees when the main flow fails?
        section: requirements
        fix: Propose what the user sees, and can do next, when the main flow fails.
  readiness:
    target: 50
    reviewers: [scrum_master]
    strategy: Name the smallest slice that is worth releasing, and what the team would wait for.
    checklist:
      first_slice:
        question: Does it name a first slice that could be released alone?
        section: solution
        fix: Propose the smallest slice that users could use.
      waits_for:
        question: Does it say which teams, suppliers or decisions the work waits for?
        section: approach
        fix: Ask what the work depends on outside the team.

panel:
  reviewers:
    analyst: null
    critic: null
    editor: null
    engineering_manager: { veto: true }
    market_analyst: { weight: 2 }
    designer: {}
    functional_analyst: {}
    scrum_master: {}
  rule: 0.66 # four of the six weighted votes
  quorum: 4

# Only the team's vote accepts: scores on target would otherwise pass over the veto.
exits:
  quality_threshold: null
