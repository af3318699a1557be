name: skill
description: Generates an agent skill from a brief, or improves an existing skill folder.

agents:
  writer:
    prompt: skill/writer.md
  critic:
    prompt: skill/critic.md

stages:
  skill:
    agent: writer
    artifact: folder
    main: SKILL.md
    frontMatter:
      name: The skill's name, in lowercase letters, digits and single hyphens, at most 64 characters.
      description: One or two sentences that say what the skill does, then "Use when" and the requests that call for it.
    maxIterations: 3
    scale: 10
    publish: {}

    metrics:
      specCompliance:
        max: 10
        target: 7
        measures: { skillSpec: 1 }
        strategy: Supply the missing fields and sections. The description says what the skill does and when to use it.
        checklist:
          saysWhen:
            question: Does the description say what the skill does and when to use it?
            fix: In the description, say what the skill does, then "Use when" and the requests that call for it.
          keepsPromise:
            question: Do the instructions do all that the description promises, and keep every rule of the brief?
            fix: Add the instructions for what the description promises.
      contentQuality:
        max: 10
        target: 7
        measures: { skillContent: 1, skillCommands: 1 }
        strategy: Write short commands that are specific to this job. Cut what any capable agent knows already.
        checklist:
          specific:
            question: Do the instructions give specific rules for this job, not general advice?
            fix: Replace general advice with the rules, formats and decisions of this job.
          consistent:
            question: Are the instructions free of contradictions?
            absence: true
            fix: Keep one of the two instructions that disagree, or say when each applies.
          commandsWork:
            question: Is the skill free of commands whose path, arguments, flags or input do not match the script that they call?
            absence: true
            weight: 2
            fix: Make the command and the script agree.
      userExperience:
        max: 10
        target: 7
        measures: { skillUsability: 1 }
        strategy: Number the steps, clear up those that need a guess, and show a request with its result.
        checklist:
          example:
            question: Is there an example that shows an actual input and its actual result, and does not just describe them?
            fix: Add one short example with an input and its result.
          exampleHolds:
            question: Is the skill free of examples whose result differs from what its steps and scripts would give?
            absence: true
            weight: 2
            fix: Trace the example through the steps and scripts, and correct whichever is wrong.
          whenStuck:
            question: Does it say what to do for each likely failure, such as missing input or an error from a script?
            fix: Say what to do when a step fails or something is missing.
      maintainability:
        max: 10
        target: 7
        measures: { skillReferences: 1, skillConcision: 1 }
        strategy: Keep the procedure in SKILL.md, split long detail into files under references/, and say each thing once.
        checklist:
          saidOnce:
            question: Is the skill free of passages that repeat each other?
            absence: true
            fix: Say it once, and refer to that place.
          portable:
            question: Is the skill free of personal paths and of facts that will soon be out of date?
            absence: true
            fix: Use relative paths, and say where to look up what changes.
      security:
        max: 10
        target: 7
        measures: { skillSafety: 1 }
        strategy: Check inputs before using them, read secrets from the environment, and confirm before anything is destroyed or sent.
        checklist:
          checksInput:
            question: Does the skill check its input before it acts on it?
            fix: Add a step that checks the input before it is used.
          noSilentHarm:
            question: Is the skill free of steps that delete, publish or send data without asking?
            absence: true
            fix: Have the user confirm before that step.

    gate:
      # Fields are checked once the structure holds, and the budget once the fields do.
      thresholds:
        skillStructure: { max: 0 }
        skillFrontMatter: { max: 0 }
        skillExtraFields: { max: 0, advisory: true }
        skillBudget: { max: 100, advisory: true }
        skillScripts: { max: 0 }
        skillSecrets: { max: 0 }
      ladder:
        - name: add the front matter
          missed: [skillStructure]
          fix: add_front_matter
        - name: quote the front matter
          missed: [skillStructure]
          fix: quote_front_matter
        - name: restore the structure
          attempt: 2
          missed: [skillStructure]
          instruction: SKILL.md opens with YAML between two "---" lines, with name and description. The instructions follow it.
        - name: fix the name
          missed: [skillFrontMatter]
          fix: mend_skill_name
        - name: fix the fields
          missed: [skillFrontMatter]
          instruction: Change only the fields at fault. A description is one or two sentences.
        - name: fix the scripts
          missed: [skillScripts]
          instruction: Correct the syntax error and change nothing else. A script's file holds only code, with no Markdown around it.
        - name: remove the secrets
          missed: [skillSecrets]
          instruction: Replace each secret with an environment variable, and name the variable.

    panel:
      reviewers:
        critic: {}

    exits:
      quality_threshold: { action: accept, overall: 7 }
      below_minimum: { action: reject, overall: 5 }
      regression: { action: ask, margin: 0.5 }
      needs_input: { action: ask }
      no_improvement: { action: ask }
      max_iterations: { action: ask }

    bands:
      overall:
        - { grade: Pass, min: 7 }
        - { grade: Iterate, min: 5 }
        - { grade: Reject }
