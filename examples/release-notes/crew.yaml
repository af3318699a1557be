# yaml-language-server: $schema=../../crew.schema.json
name: release-notes
description: Turn a list of merged changes into release notes that leave none out.

inputs:
  changes: { type: file, required: true, description: "One change a line, each starting with its ticket" }
  product: { default: the product }

agents:
  writer: { prompt: prompts/writer.md }
  customer: { prompt: prompts/customer.md }
  support: { prompt: prompts/support.md }

measures:
  changesCovered: changes-covered.ts

stages:
  notes:
    agent: writer
    invented: refuse
    sections:
      new: { title: New, headings: [Added, Features], questions: [What can people do now that they could not?] }
      fixed: { title: Fixed, headings: [Bug fixes], questions: [What went wrong before and no longer does?] }
      upgrading: { title: Upgrading, headings: [Breaking changes], questions: [What must people do first?] }
    measures:
      changesCovered: { skip: [internal] }
    gate:
      thresholds:
        changesCovered: { min: 100 }
        placeholders: { max: 0 }
      retries: 2
      ladder:
        - name: one_line_each
          missed: [changesCovered]
          instruction: Give each missing change a list item of its own, ending with its ticket in brackets.
    metrics:
      usefulness:
        target: 100
        checklist:
          outcomes:
            question: Do the entries say what a user can now do, and not what the developers did?
            reviewers: [customer]
            fix: Start each entry with what the user can now do.
          action:
            question: Does it say what a user must do before upgrading, or that nothing is needed?
            reviewers: [support]
            section: upgrading
            fix: Say who is affected by each breaking change, and what they must do.
    panel:
      reviewers: { customer: {}, support: {} }
      rule: unanimous
    maxIterations: 3
    exits:
      consensus: { action: accept }
      needs_input: { action: ask }
