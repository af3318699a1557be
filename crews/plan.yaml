name: plan
description: Refines an implementation plan until its tasks are complete, clear, testable, independent and small.

agents:
  writer:
    prompt: plan/writer.md
  critic:
    prompt: plan/critic.md

stages:
  plan:
    agent: writer
    maxIterations: 3
    historyTable: Refinement History
    publish: {}

    metrics:
      completeness:
        max: 20
        target: 18
        measures: { planCoverage: 3, planCriteria: 1 }
        strategy: Map each requirement that has no task to an existing task or a new one, by its id. Add missing acceptance criteria.
        checklist:
          coversRequirements:
            question: Do the tasks deliver every clause of every first-release requirement, its limits and permissions included?
            fix: Add a task for each first-release requirement that has none.
          coversFailures:
            question: Does every task that takes input or calls another system say what happens on bad input or a failure?
            fix: Say in the tasks what happens on bad input or a failure.
          keepsToRequirements:
            question: Is the plan free of tasks that contradict a requirement, or build what is set aside for later?
            absence: true
            fix: Bring the task into line with the requirement, or ask which holds.
      clarity:
        max: 20
        target: 18
        measures: { planWording: 3, planNumbering: 1 }
        strategy: Replace "handle", "manage" and "process" with what exactly happens, and give an example.
        checklist:
          namesDeliverable:
            question: Does every task name the file, table, endpoint, job or screen that it builds or changes?
            fix: Name the file, endpoint or screen that each task builds or changes.
          oneReading:
            question: Is the plan free of tasks that can be read in two ways?
            absence: true
            fix: Reword the task so that two engineers would build the same thing.
      testability:
        max: 20
        target: 18
        measures: { planCheckable: 1 }
        strategy: Give every task acceptance criteria with an input and its expected value.
        checklist:
          expectedValues:
            question: Does every unfinished task have a criterion with a concrete input and its exact result?
            fix: Give each criterion an input and the exact result expected.
          provesTask:
            question: Is the plan free of criteria that are wrong, or that would pass with their task left undone?
            absence: true
            fix: Make each criterion check the behaviour that its task adds.
      independence:
        max: 20
        target: 18
        measures: { planParallelism: 1 }
        strategy: Remove dependencies that only express an order of preference, and split tasks that are coupled.
        checklist:
          noNeedlessWaits:
            question: Is the plan free of dependencies that are not needed?
            absence: true
            fix: Remove the dependency, or say which result of the other task is needed.
          noHiddenWaits:
            question: Is the plan free of tasks that need another task without saying so?
            absence: true
            fix: State the dependency, or change the task so that it stands alone.
      size:
        max: 20
        target: 18
        measures: { planSizes: 1 }
        strategy: Split each L or XL task into S or M subtasks that each deliver something.
        checklist:
          oneJob:
            question: Is the plan free of tasks that bundle several separate jobs?
            absence: true
            fix: Split the task into subtasks that each do one job.
          deliversSomething:
            question: Does each task deliver something that can be reviewed alone?
            fix: Reshape the tasks so that each ends in something that can be reviewed alone.

    gate:
      thresholds:
        planTasks: { min: 1 }
        planCycles: { max: 0 }
        planMissingDependencies: { max: 0 }
        planOverview: { max: 0 }
      ladder:
        - name: list the tasks
          missed: [planTasks]
          instruction: >-
            Write the work as a list. Each task is a line "- [ ] T1 What is built", with indented lines "Size:",
            "Depends on:" and "Acceptance criteria:" below it.
        - name: break the cycle
          missed: [planCycles]
          instruction: In each cycle, the task that can be built first depends on none of the others. Remove that dependency wherever it is written.
        - name: name real tasks
          missed: [planMissingDependencies]
          instruction: Depend only on ids that are in the plan. Write "None" where a task needs no other.
        - name: update the overview
          missed: [planOverview]
          instruction: Give the overview one row for each task, with the title, size and dependencies that the task itself states.

    panel:
      reviewers:
        critic: {}

    exits:
      quality_threshold: { action: accept, overall: 90 }
      regression: { action: stop, margin: 0 }
      needs_input: { action: stop }
      diminishing_returns: { action: stop, gain: 5 }
      max_iterations: { action: stop }

    bands:
      completeness: &grades
        - { grade: Excellent, min: 16 }
        - { grade: Good, min: 11 }
        - { grade: Needs work, min: 6 }
        - { grade: Poor }
      clarity: *grades
      testability: *grades
      independence: *grades
      size: *grades
