"""The loop in CrewAI: a Flow persisted to SQLite, whose steps ask agents for structured output.

Times each document of the job in turn: python crewai_flow.py JOB
"""

import asyncio
import json
import re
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


class Kept(BaseModel):
    keep: str


class Written(BaseModel):
    text: str
    replaces: str
    change: str
    reason: str
    feedback: list[str]


class Revision(BaseModel):
    parts: list[Kept | Written]
    sums: list[str]
    removals: list[str]
    declined: list[Declined]
    questions: list[str]
    serves: list[str]


class FactCheck(BaseModel):
    faults: list[str]
    removals: list[str]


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
    blocks: list[str] = []
    check: FactCheck | None = None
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
        document = "\n\n".join(f"@@ b{number}\n{text}" for number, text in enumerate(self.state.blocks, 1))
        prompt = f"\n<document>\n{document}\n</document>{instruction}"
        return (await AGENTS[name].kickoff_async(prompt, response_format=schema)).pydantic

    @start()
    async def analyse(self):
        self.state.analysis = await self.ask("analyst", Analysis, PLAN["analyse"])

    # The first round only reviews.
    @listen(or_(analyse, "again"))
    async def write(self):
        self.state.iteration += 1
        if self.state.iteration == 0:
            return
        revision = await self.ask("writer", Revision, PLAN["rounds"][self.state.iteration]["revise"])
        blocks = []
        for part in revision.parts:
            if isinstance(part, Kept):
                first, last = map(int, re.findall(r"\d+", part.keep))
                blocks += self.state.blocks[first - 1 : last]
            else:
                blocks.append(part.text)
        self.state.blocks = blocks

    @listen(write)
    async def verify(self):
        if self.state.iteration > 0:
            self.state.check = await self.ask("critic", FactCheck, PLAN["rounds"][self.state.iteration]["verify"])

    @listen(verify)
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
        inputs = {"blocks": [block for section in sections for block in section["text"].split("\n\n")]}
        await Refine(suppress_flow_events=True).kickoff_async(inputs=inputs)
        ms.append(1000 * (time.perf_counter() - began))
        cpu_ms.append(1000 * (time.process_time() - cpu))
    print(json.dumps({"ms": ms, "cpuMs": cpu_ms, "version": crewai.__version__}))


asyncio.run(main())
