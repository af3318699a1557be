# yaml-language-server: $schema=../crew.schema.json
name: pid
description: Refine a product initiative document, PRD or product brief.

agents:
  analyst: { prompt: pid/analyst.md, tools: [search] }
  writer: { prompt: pid/writer.md }
  critic: { prompt: pid/critic.md }
  editor: { prompt: pid/editor.md }

stages:
  refine:
    agent: writer
    analyst: analyst
    invented: refuse
    factCheck: critic
    maxWords: { times: 2, atLeast: 2600 }
    minGain: 10

    # A heading serves a section when its subject is the title or one of `headings`, whatever its numbering or case.
    sections:
      problem:
        title: Problem
        headings: &problem
          [Problem Space, Pain Points, Current Situation, Current State, Background, Context, Why now, Why, Motivation,
          Business Case, Business Need, Justification, Opportunity, Challenge, Customer Friction, Problema, Contexto,
          Problème, Contexte, Problemstellung, Ausgangslage, 问题, 背景, 痛点]
        questions:
          - What goes wrong today, for whom, and how often?
          - What does it cost to leave this unsolved for another year?
      users:
        title: Users
        headings: &users
          [Audience, Personas, Customers, Who it serves, Who this serves, Who it's for, Who is it for, Who is this for,
          Segments, Jobs To Be Done, Stakeholders, User Needs, User Profiles, Target Market, Usuários, Público-alvo,
          Utilisateurs, Zielgruppe, Nutzer, 用户, 画像]
        questions:
          - Who will use this first, and roughly how many of them are there?
          - What are they trying to get done when the problem strikes?
      goals:
        title: Goals
        headings: &goals
          [Objectives, Vision, OKRs, Aims, Outcomes, Key Results, Mission, Core Purpose, Expected Benefits, Objetivos,
          Metas, Objectifs, Ziele, 目标]
        questions:
          - What should be different for users and for the business once this works?
          - By how much, and by what date?
      market:
        title: Market Evidence
        evidence: true
        headings: &market
          [Market, Market Size, Market Sizing, Market Opportunity, Market Validation, Market Context, Market Landscape,
          Competitive Landscape, Competitive Analysis, Competition, Competitors, Alternatives, Existing Solutions,
          Differentiators, Differentiation, What makes this different, Prior Art, Research, Research Findings,
          Evidence, Customer Validation, Customer Insights, Customer Feedback, Mercado, Concorrência, Competencia,
          Marché, Concurrence, Markt, Marktanalyse, Wettbewerb, 市场, 市场分析, 竞品, 竞品分析]
        questions:
          - What have real users said or done that shows they want this, and how many were they?
          - Which products or workarounds do they use today, and where do those fall short?
      solution:
        title: Solution and Scope
        headings: &solution
          [Solution, Solution Space, Solution Approach, Scope, In Scope, MVP, Minimum Viable Product, Proposal,
          What we're proposing, What we're building, What we are building, How it works, Features, Capabilities,
          Deliverables, Product Overview, Product Description, Solução, Solución, Escopo, Alcance, Périmètre, Lösung,
          Umfang, 方案, 范围]
        questions:
          - What will the first release let people do?
          - What is deliberately left out of it?
      requirements:
        title: Requirements
        headings: &requirements
          [Functional Requirements, User Stories, Use Cases, User Flows, Key Flows, Journeys, User Scenarios, Scenarios,
          User Experience, Acceptance Criteria, Business Rules, Functional Specification, Service Design, Epics,
          Requisitos, Exigences, Anforderungen, 功能需求, 功能描述, 用户故事, 验收标准]
        questions:
          - What does a user do, step by step, in the main flow?
          - What must a tester see before the first release can ship?
      approach:
        title: Technical Approach and Constraints
        headings: &approach
          [Approach, Constraints, Assumptions, Dependencies, Architecture, Technical Considerations, Technical Design,
          Technical Overview, Technical Requirements, Technical Specification, Non-Functional Requirements, System Design,
          Tech Stack, Technology, Technology Stack, Implementation, Implementation Plan, Implementation Considerations,
          Feasibility, Operations, Budget, Funding,
          Arquitetura, Arquitectura, Restrições, Restricciones, Contraintes, Architektur, Rahmenbedingungen,
          架构, 约束, 技术方案, 非功能需求]
        questions:
          - How will it be built, and which systems, suppliers or teams does it depend on?
          - What limits apply to budget, deadline, staff or regulation?
      metrics:
        title: Success Metrics
        headings: &metrics
          [Metrics, Success Criteria, Success Measures, Success Indicators, Measures of Success, Measuring Success,
          Success, KPIs, Key Performance Indicators, Key Results, North Star, What does success look like,
          What success looks like, Métricas, Indicadores, Indicateurs, Erfolgskriterien, Kennzahlen, 指标]
        questions:
          - Which one number will show that this worked, and what is it today?
          - What should it be, by when, and where will it be measured?
      risks:
        title: Risks
        headings: &risks
          [Risk Register, Risk Management, Risk Mitigation, Risk Log, Risk Matrix, Mitigations, What could go wrong,
          Pre-mortem, Riscos, Riesgos, Risques, Risiken, 风险]
        questions:
          - If this has failed a year from now, what is the likeliest reason?
          - What will be done to prevent that, and by whom?

    # `sections` says where a measure looks. `headings` finds those sections when a template has replaced them.
    measures:
      measurableGoals:
        sections: [goals, metrics]
        headings: { goals: *goals, metrics: *metrics }
      statedConstraints:
        sections: [approach]
        headings: { approach: *approach }
      mitigatedRisks:
        sections: [risks]
        headings: { risks: *risks }
      shortSentences: { maxWords: 40 }
      specificWording:
        sections: [goals, solution, approach, metrics]
        headings: { goals: *goals, solution: *solution, approach: *approach, metrics: *metrics }
      checkableRequirements:
        sections: [requirements]
        headings: { requirements: *requirements }
      sourcedClaims:
        sections: [market, problem]
        headings: { market: *market, problem: *problem }
      namedAlternatives:
        sections: [market, problem, solution]
        headings: { market: *market, problem: *problem, solution: *solution }
      userEvidence:
        sections: [market, problem, users]
        headings: { market: *market, problem: *problem, users: *users }

    metrics:
      completeness:
        target: 90
        reviewers: [analyst]
        measures: { filledSections: 1 }
        strategy: Fill each gap from the document and the sources. Ask an open question for what only the author knows.
        checklist:
          problem_cost:
            question: Does it say what the problem costs people today, in time, money or harm?
            section: problem
            fix: Say what the problem costs today, or ask for the figure.
          first_users:
            question: Does it name a specific group of users and what they need to get done?
            section: users
            fix: Name the first group of users and the job they need done.
          scope_boundary:
            question: Does it say what the first release leaves out?
            section: solution
            fix: Propose what the first release leaves out.
          main_flow:
            question: Does it say what a user does and what happens as a result?
            section: requirements
            fix: Add the main flow as short numbered steps, from what the document already says.
          metric_target:
            question: Does a success metric have both a target and a date?
            section: metrics
            fix: Propose a target and a date for the main metric.
      coherence:
        target: 80
        reviewers: [critic]
        measures: { resolvedReferences: 1, uniquePassages: 1, consistentFigures: 2 }
        strategy: Make each part follow from the problem. Where two statements conflict, ask which one holds.
        checklist:
          solves_problem:
            question: Does the solution address the cause of the stated problem?
            section: solution
            fix: Say in one sentence how the solution removes the cause of the problem.
          serves_users:
            question: Do the requirements serve the users that the document names?
            section: requirements
            fix: Say which of the named users each requirement serves.
          tracks_goals:
            question: Do the success metrics measure the stated goals?
            section: metrics
            fix: Tie each metric to the goal that it measures.
          no_contradiction:
            question: Is the document free of figures or statements that contradict each other?
            absence: true
            fix: Add an open question that names both statements and asks which one holds.
      feasibility:
        target: 75
        reviewers: [critic]
        measures: { measurableGoals: 1, statedConstraints: 1, mitigatedRisks: 1 }
        strategy: Give goals a target, risks a response and the work an estimate, as proposals.
        checklist:
          how_built:
            question: Does it say how the solution will be built or run?
            section: approach
            fix: Propose the simplest way to build it, and ask what it must connect to.
          resourced:
            question: Does it say what people, money or time the work needs?
            section: approach
            fix: Ask what people, money and time are available.
          secured:
            question: Is the plan free of reliance on money, approvals or partners that are still unconfirmed?
            absence: true
            section: risks
            fix: List the unconfirmed dependency as a risk, and propose what happens if it falls through.
          main_risk:
            question: Does the biggest risk have a concrete action against it?
            section: risks
            fix: Propose one concrete action against the biggest risk.
      clarity:
        target: 75
        reviewers: [editor]
        measures: { shortSentences: 1, specificWording: 1, checkableRequirements: 2 }
        strategy: Write one idea a sentence. Replace each vague word with an outcome that someone can check.
        checklist:
          plain_problem:
            question: Is the problem stated in words that a newcomer would understand?
            section: problem
            fix: Open with one plain sentence that says who has the problem and what it is.
          concrete_solution:
            question: Does it say concretely what will be built?
            section: solution
            fix: Open with one plain sentence that says what will be built.
          testable:
            question: Could a tester mark each requirement as passed or failed?
            section: requirements
            fix: Give each vague requirement an outcome that can be checked, with any new figure as a proposal.
          outcome_goals:
            question: Do the goals describe results, rather than tasks or slogans?
            section: goals
            fix: Restate each goal as a result for users or the business.
      marketValidation:
        target: 70
        reviewers: [analyst]
        measures: { sourcedClaims: 1, namedAlternatives: 1, userEvidence: 1 }
        strategy: Use only evidence from the sources, and name the source. Where there is none, ask; never propose it.
        checklist:
          demand:
            question: Does it report what real users said or did, such as interviews, a survey or usage data?
            section: market
            evidence: true
            fix: Add what the sources report from real users, or ask for it.
          size:
            question: Does it give a figure for how many people or organisations have this problem?
            section: market
            evidence: true
            fix: Add the size of the market from the sources, or ask for it.
          alternatives:
            question: Does it name a product or workaround that people use today instead?
            section: market
            evidence: true
            fix: Name the alternatives that the sources mention, or ask what people use today.
          reason_to_switch:
            question: Does it say where today's alternatives fall short?
            section: market
            evidence: true
            fix: Say from the sources where the alternatives fall short, or ask.

    gate:
      thresholds:
        unfilledSections: { max: 0 }
        placeholders: { max: 0 }
      retries: 3
      ladder:
        - name: fix_what_was_missed
          attempt: 1
          instruction: Fix exactly what the gate missed, and nothing else. Where you lack a fact, ask an open question.
        - name: rebuild_from_evidence
          attempt: 2
          instruction: >-
            Rebuild each failing section from the analyst's evidence and what the document already says. Keep the
            author's facts. Ask an open question for whatever the evidence does not answer.
        - name: add_missing_sections
          attempt: 3
          fix: add_missing_sections

    panel:
      reviewers: { analyst: {}, critic: {}, editor: {} }
      rule: majority
      objections: 3

    maxIterations: 5
    exits:
      quality_threshold: { action: accept }
      consensus: { action: accept }
      needs_input: { action: ask }
      no_improvement: { action: stop, patience: 2 }
      max_iterations: { action: stop }
      gate_escalation: { action: ask }

limits:
  timeout: 30m
  iterationTimeout: 10m
  errors: 3
