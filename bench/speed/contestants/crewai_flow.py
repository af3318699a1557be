"""The loop in CrewAI: a Flow persisted to SQLite, whose steps ask agents for structured output.

Times each document of the job in turn: python crewai_flow.py JOB
"""

import asyncio
import json
import sys
import time
from typing import Literal

import crewai
from crewai import LLM, Agent
from crewai.events.event_listener import event_listener
from crewai.flow.flow import Flow, listen, or_, router, start
from crewai.flow.persistence import SQLiteFlowPersistence, persist
from pydantic import BaseModel, Field

with open(sys.argv[1], encoding="utf-8") as file:
    JOB = json.load(file)
PLAN = JOB["plan"]
REVIEWERS = ["analyst", "critic", "editor"]


class Mapping(BaseModel):
    required: str
    sections: list[str]


class Note(BaseModel):
    about: str = Field(alias="for")
    text: str


class Analysis(BaseModel):
    mapping: list[Mapping]
    evidence: list[Note]
    gaps: list[Note]
    questions: list[Note]


class Declined(BaseModel):
    feedback: str
    reason: str


class Draft(BaseModel):
    text: str
    description: str
    rationale: str
    addresses: list[str]
    declined: list[Declined]


class Answer(BaseModel):
    item: str
    quote: str
    answer: Literal["yes", "no"]


class Ruling(BaseModel):
    feedback: str
    addressed: Literal["yes", "partly", "no"]
    section: str | None


class Feedback(BaseModel):
    section: str | None
    newSection: str | None
    quote: str | None
    text: str
    priority: Literal["must", "should", "could"]
    remove: bool
    needsAnswer: bool


class Ballot(BaseModel):
    answers: list[Answer]
    rulings: list[Ruling]
    feedback: list[Feedback]
    objections: list[str]
    reason: str
    vote: Literal["complete", "continue"]


class State(BaseModel):
    sections: dict[str, str] = {}
    analysis: Analysis | None = None
    ballots: list[Ballot] = []
    iteration: int = -1


# Drawing its panels would count against it, and no other contestant prints.
event_listener.formatter.verbose = False
MODEL = LLM(model="stand-in", provider="openai", base_url=JOB["url"], api_key="none", context_window_size=128_000)
AGENTS = {
    name: Agent(role=name, goal="Refine the document.", backstory=PLAN["system"], llm=MODEL)
    for name in [*REVIEWERS, "writer"]
}


@persist(SQLiteFlowPersistence("store.db"))
class Refine(Flow[State]):
    async def ask(self, name, schema, instruction):
        document = "\n\n".join(f"@@ {key}\n{text}" for key, text in self.state.sections.items())
        prompt = f"\n<document>\n{document}\n</document>{instruction}"
        return (await AGENTS[name].kickoff_async(prompt, response_format=schema)).pydantic

    @start()
    async def analyse(self):
        self.state.analysis = await self.ask("analyst", Analysis, PLAN["analyse"])

    # With no ballots yet it has nothing to write, so the first round only reviews.
    @listen(or_(analyse, "again"))
    async def write(self):
        self.state.iteration += 1
        instructions = PLAN["rounds"][self.state.iteration]["write"]
        keys = [item.section for ballot in self.state.ballots for item in ballot.feedback]
        drafts = await asyncio.gather(*(self.ask("writer", Draft, instructions[key]) for key in keys))
        for key, draft in zip(keys, drafts):
            self.state.sections[key] = self.state.sections[key].split("\n")[0] + "\n\n" + draft.text

    @listen(write)
    async def review(self):
        instructions = PLAN["rounds"][self.state.iteration]["review"]
        self.state.ballots = await asyncio.gather(*(self.ask(name, Ballot, instructions[name]) for name in REVIEWERS))

    @router(review)
    def vote(self):
        carried = sum(ballot.vote == "complete" for ballot in self.state.ballots) >= 2
        return "done" if carried or self.state.iteration == len(PLAN["rounds"]) - 1 else "again"


async def main():
    ms, cpu_ms = [], []
    for sections in JOB["documents"]:
        began, cpu = time.perf_counter(), time.process_time()
        inputs = {"sections": {section["id"]: section["text"] for section in sections}}
        await Refine(suppress_flow_events=True).kickoff_async(inputs=inputs)
        ms.append(1000 * (time.perf_counter() - began))
        cpu_ms.append(1000 * (time.process_time() - cpu))
    print(json.dumps({"ms": ms, "cpuMs": cpu_ms, "version": crewai.__version__}))


asyncio.run(main())
