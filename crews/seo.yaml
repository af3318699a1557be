name: seo
description: From a keyword to an approved article, through search analysis, keyword research, a brief and an editor.

inputs:
  keyword: { required: true, description: The phrase that the article should rank for }
  audience: { description: Who it is for }
  words: { type: number, description: "Its length; the default is that of the ranking pages, 1200, or an existing article's own" }
  site: { type: url, description: "Your site, which is no competitor and whose links are internal" }
  serp: { type: file, description: "A saved reply from Serper, SerpApi, Brave or SearXNG" }
  keywords: { type: file, description: "An export from Keyword Planner, Ahrefs, Semrush or Search Console" }
  pages: { type: file, description: A sitemap or a list of your pages to link to }
  ranking: { type: folder, description: "A folder of the pages that rank, saved as HTML or Markdown" }
  fetch: { description: "yes, to fetch the pages that rank" }
  neverLink: { description: "Domains that the article must not link to, separated by commas" }

agents:
  analyst: { prompt: seo/analyst.md }
  researcher: { prompt: seo/researcher.md }
  writer: { prompt: seo/writer.md }
  editor: { prompt: seo/editor.md }

stages:
  serp:
    agent: analyst
    artifact: record
    record: serp
    gather: ranking_pages
    gate:
      thresholds:
        intentConfidence: { min: 80 }
        competitors: { min: 5 }
        serpFeatures: { min: 1 }
      ladder:
        - { name: simpler query, attempt: 1, search: simpler }
        - { name: keyword variations, attempt: 2, search: variations }
        - { name: related result pages, attempt: 3, search: related }
    exits:
      quality_threshold: { action: accept }

  keywords:
    agent: researcher
    artifact: record
    record: keywords
    measures: { longTailShare: {}, intentBalance: {} }
    gate:
      thresholds:
        keywordCount: { min: 50 }
        clusterCount: { min: 3 }
        intentsCovered: { min: 4 }
        funnelStages: { min: 3 }
        ampleKeywords: { of: keywordCount, min: 75, advisory: true }
        ampleClusters: { of: clusterCount, min: 5, advisory: true }
      ladder:
        - name: question forms
          attempt: 1
          search: questions
          instruction: Make the new keywords questions that start with how, what, why, when or where.
        - name: audience variants
          attempt: 2
          search: audiences
          instruction: Make the new keywords name an audience, such as for startups, for enterprise or for beginners.
        - name: adjacent topics
          attempt: 3
          search: adjacent
          instruction: Take the new keywords from adjacent topics, and from the titles that rank.
    exits:
      quality_threshold: { action: accept }
    bands:
      keywordCount:
        - { grade: excellent, min: 100 }
        - { grade: target, min: 50 }
        - { grade: minimum, min: 30 }
        - { grade: below minimum }
      clusterCount:
        - { grade: excellent, min: 10 }
        - { grade: target, min: 5 }
        - { grade: minimum, min: 3 }
        - { grade: below minimum }
      longTailShare:
        - { grade: excellent, min: 70 }
        - { grade: target, min: 50 }
        - { grade: minimum, min: 40 }
        - { grade: below minimum }
      intentsCovered:
        - { grade: target, min: 4 }
        - { grade: minimum, min: 3 }
        - { grade: below minimum }
      intentBalance:
        - { grade: excellent, min: 15 }
        - { grade: uneven }
    reports:
      research: seo/reports/research.md

  brief:
    agent: researcher
    artifact: record
    record: brief
    gate:
      thresholds:
        briefSections: { min: 3 }
        briefLength: { min: 1 }
        briefKeywords: { min: 1 }
        briefLinks: { min: 1 }
      ladder:
        - name: supply what is missing
          instruction: The last brief was incomplete. It needs at least three sections, each with its own heading.
    exits:
      quality_threshold: { action: accept }

  write:
    agent: writer
    outlineFrom: brief
    invented: refuse
    gather: ranking_pages
    publish: { fields: [slug, description, date] }
    measures: { wordCount: {}, targetLength: {}, externalLinks: {} }
    metrics:
      experience:
        max: 25
        checklist:
          examples:
            question: Does it report something that the author did or saw, and what came of it?
            fix: Add an example from the author's material, or ask for one with an open question.
          results:
            question: Do at least two sections give results that the author measured or compared, with the conditions and the figures?
            fix: Report the tests and figures in the author's material, or ask for them.
          insight:
            question: Does it name at least two mistakes or problems, each with its cause and its fix?
            fix: Name the common mistakes, and say how to avoid each.
          scenario:
            question: Does it work one concrete case through from start to finish, with actual quantities, settings or names?
            fix: Show the advice at work in one concrete situation.
          signs:
            question: Does it tell the reader what they will see or notice when it is going right, and not only what to do?
            fix: Say how the reader can tell that it has worked.
      expertise:
        max: 25
        checklist:
          depth:
            question: Does it explain the reason behind at least three of its recommendations?
            fix: Give the reason behind the main advice.
          accuracy:
            question: Is it free of statements that are wrong, or that contradict each other?
            absence: true
            fix: Correct the statement from the sources, or remove it.
          coverage:
            question: Could someone who searched for its keyword act on this page alone, with no step, quantity or criterion missing?
            fix: Answer the searcher's main question in full.
          followUps:
            question: Does it answer at least three further questions that the searcher would ask next, each in more than a sentence?
            fix: Answer the questions that people also ask.
          cases:
            question: Does it say how the advice changes for at least two different needs or situations, so that the reader can choose?
            fix: Say what to do differently in the other common cases.
      authoritativeness:
        max: 25
        checklist:
          citations:
            question: Does it back a key claim with a named or linked source?
            fix: Link an authority from the brief or the author's material beside the claim that it supports.
          primary:
            question: Does it name, in its text, at least two independent authorities, such as a public body, a standard or a study, and say what each found?
            fix: Name the authorities that the material gives, and say what each found.
          credentials:
            question: Does it say why the author, or someone that it cites, knows the subject?
            fix: State the author's credentials from their material, or ask for them with an open question.
          original:
            question: Does it offer a table, method, rule of thumb or set of data that another site would have reason to cite?
            fix: Turn the advice into a table or a rule that the reader can use again.
          command:
            question: Is it free of passages that are padded, pompous, generic or hard to follow?
            absence: true
            fix: Say it plainly and specifically, or cut it.
      trustworthiness:
        max: 25
        checklist:
          claims:
            question: Is it free of exaggerated or absolute claims, and of promises that it cannot keep?
            absence: true
            fix: Tone the claim down to what the sources support.
          sourcing:
            question: Can the reader tell, for each figure that bears on health, safety or money and for the main recommendation, whether it is a source's or the author's own?
            fix: Say where the facts come from.
          balance:
            question: Does it state a drawback or a case in which its advice does not apply, and what to do then?
            fix: Say when the advice does not apply, and what to do instead.
          limits:
            question: Does it say how sure its evidence is, such as the limits of a test, or where sources disagree?
            fix: Say where the sources disagree, or what the evidence does not show.
          ownWords:
            question: Is it free of sentences taken from a search result or a ranking page, as they are or lightly reworded?
            absence: true
            fix: Make the point in your own words.
      # The editor's own concerns. With no weight, they leave `overall` as the E-E-A-T score.
      editorial:
        weight: 0
        checklist:
          voice:
            question: Is it free of passages whose tone jars with the rest, or with the brand's guidance?
            absence: true
            fix: Bring the passage into the voice of the rest.
          legal:
            question: Is it free of legal risk, such as guarantees, unqualified health or money advice, or slurs on a rival?
            absence: true
            fix: Qualify the claim, or remove it.
          accuracy:
            question: Is it free of tests, customers and credentials that no source holds?
            absence: true
            fix: Replace the made-up claim with an open question for the author.
          fit:
            question: Does it deliver what its title and brief promise?
            fix: Cover what the title promises.
    gate:
      thresholds:
        lengthOffTarget: { max: 10 }
        # A floor of 1 forces a long keyword into sentences where readers notice it.
        keywordDensity: { min: 0.3, max: 2 }
        fleschReadingEase: { min: 55 }
        internalLinks: { min: 2, needs: [pages] }
        titleFaults: { max: 0 }
        descriptionFaults: { max: 0 }
        headingFaults: { max: 0 }
        missingAltText: { max: 0 }
        unknownLinks: { max: 0 }
        barredLinks: { max: 0 }
        copiedPassages: { max: 0 }
        topicCoverage: { min: 70 }
        keywordPlacement: { min: 100, advisory: true }
        eeat: { of: overall, min: 60 }
        # These four only choose the strategy when E-E-A-T is low.
        experience: { min: 15, advisory: true }
        expertise: { min: 15, advisory: true }
        authoritativeness: { min: 15, advisory: true }
        trustworthiness: { min: 15, advisory: true }
      ladder:
        - name: add experience
          missed: [experience]
          instruction: >-
            Aim for 5 to 8 more points of experience. Add two or three examples, case studies or lessons from the
            author's material. If it has none, ask for them with an open question.
        - name: add expertise
          missed: [expertise]
          instruction: Aim for 5 to 8 more points of expertise. Go deeper, cover edge cases, and use the research in the sources.
        - name: add authority
          missed: [authoritativeness]
          instruction: Aim for 5 to 8 more points of authority. Cite three to five of the sources, each beside its claim, and no competitor.
        - name: add trust
          missed: [trustworthiness]
          instruction: >-
            Aim for 5 to 8 more points of trust. Check each claim against the sources, add their data and dates, give
            the other side, and state the limits.
        - name: ease the reading
          missed: [fleschReadingEase]
          instruction: Aim for 5 to 10 more points of reading ease. Use shorter sentences, less jargon, and subheadings.
        - name: fit the length
          missed: [lengthOffTarget]
          instruction: Reach the length by adding substance or by cutting repetition, never by padding.
        - name: tune the keyword
          missed: [keywordDensity]
          instruction: Change how often the keyword appears, and keep every sentence natural.
        - name: fix the page
          missed: [titleFaults, descriptionFaults, headingFaults, missingAltText, unknownLinks, barredLinks]
          instruction: Fix each fault in the title, description, headings, pictures and links that the feedback names.
        - name: use your own words
          missed: [copiedPassages]
          instruction: Make each copied point afresh, from what the reader needs. Swapping a few words is not enough.
        - name: cover the topic
          missed: [topicCoverage]
          instruction: Add the substance behind the missing terms and questions. Never list a term for its own sake.
        - name: link to the site
          missed: [internalLinks]
          fix: add_internal_links
    panel:
      reviewers: { editor: {} }
    exits:
      consensus: { action: accept }
      needs_input: { action: ask }
      no_improvement: { action: ask }
      max_iterations: { action: ask }
    maxIterations: 2
    approval: true
    bands:
      overall:
        - { grade: PASS, min: 70 }
        - { grade: CONDITIONAL, min: 60 }
        - { grade: FAIL }
      fleschReadingEase:
        - { grade: excellent, min: 65, max: 70 }
        - { grade: target, min: 60, max: 70 }
        - { grade: easier than target, min: 70 }
        - { grade: minimum, min: 55 }
        - { grade: below minimum }
      keywordDensity:
        - { grade: excellent, min: 1.4, max: 1.6 }
        - { grade: target, min: 1, max: 2 }
        - { grade: too high, min: 2 }
        - { grade: minimum, min: 0.8 }
        - { grade: below minimum }
      internalLinks:
        - { grade: excellent, min: 5 }
        - { grade: target, min: 3 }
        - { grade: minimum, min: 2 }
        - { grade: below minimum }
      externalLinks:
        - { grade: excellent, min: 3 }
        - { grade: target, min: 2 }
        - { grade: minimum, min: 1 }
        - { grade: below minimum }
      topicCoverage:
        - { grade: excellent, min: 90 }
        - { grade: target, min: 70 }
        - { grade: below minimum }
      lengthOffTarget:
        - { grade: excellent, max: 5 }
        - { grade: target, max: 10 }
        - { grade: minimum, max: 15 }
        - { grade: below minimum }
    reports:
      review: seo/reports/review.md
