import { execFileSync } from "node:child_process";
import { cpSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { defineCrew } from "../../src/crew/define-crew.js";
import { loadCrew, restoreCrew } from "../../src/crew/load-crew.js";
import { builtInCrews } from "../../src/crew/package-files.js";
import { starterCrew } from "../../src/crew/starter.js";
import { readPrompt, render } from "../../src/crew/template.js";
import { scratch } from "../support/scratch.js";
import { BASE, crewFile, refusal } from "./small-crew.js";

describe("extends", () => {
  it("merges maps, replaces lists, removes with null, and applies top-level stage keys to the last stage", async () => {
    const { definition } = await loadCrew(
      crewFile(`extends: ./base.yaml
agents: { writer: { model: big }, legal: { prompt: Check the law. } }
locked: [Dates]
metrics: { clarity: { target: 80 } }
gate: { thresholds: { length: { max: null } } }
panel:
  reviewers:
    critic: null
    legal:
`),
    );
    const stage = definition.stages.draft;
    expect(definition.agents.writer).toMatchObject({ model: "big", prompt: "Write about {{product}}." });
    expect(stage.locked).toEqual(["Dates"]);
    expect(stage.metrics.clarity).toMatchObject({ target: 80, weight: 2 });
    expect(stage.gate.thresholds.length).toEqual({ min: 10, advisory: false });
    expect(stage.panel.reviewers).toEqual({ legal: { weight: 1, veto: false } });
  });

  it("changes nothing for a key whose contents are commented out", async () => {
    const { definition } = await loadCrew(crewFile("extends: base.yaml\nmetrics:\n  # clarity: { target: 1 }\n"));
    expect(definition.stages.draft.metrics.clarity.target).toBe(70);
  });

  it("gives the shorthand to a stage that the same file adds", async () => {
    const file = crewFile("extends: base.yaml\nmaxIterations: 2\nstages: { polish: { agent: writer } }");
    const { stages } = (await loadCrew(file)).definition;
    expect([stages.draft.maxIterations, stages.polish.maxIterations]).toEqual([5, 2]);
  });

  it("makes one stage of a crew that has only the shorthand", async () => {
    const { definition } = await loadCrew(crewFile("name: tiny\nagents: { w: { prompt: Write. } }\nagent: w"));
    expect(Object.keys(definition.stages)).toEqual(["main"]);
  });

  it("reads each prompt beside the file that names it", async () => {
    const file = crewFile("extends: team/a.yaml\nagents: { critic: { prompt: role.md } }\nreports: { r: role.md }", {
      "team/a.yaml": "extends: ../base.yaml\nagents: { writer: { prompt: role.md } }",
      "team/role.md": "\ufeffTeam\r\nrole",
      "role.md": "Own role",
    });
    const { agents, stages } = (await loadCrew(file)).definition;
    expect([agents.writer.prompt, agents.critic.prompt]).toEqual(["Team\nrole", "Own role"]);
    expect(stages.draft.reports).toEqual({ r: "Own role" });
  });

  it("refuses a circle", async () => {
    const file = crewFile("extends: other.yaml", { "other.yaml": "name: x\nextends: crew.yaml" });
    expect(await refusal(file)).toMatch(/other\.yaml:2: .*crew\.yaml → other\.yaml → crew\.yaml/);
  });
});

describe("crew files as people save them", () => {
  const text = BASE.replace("Criticise.", "Critiqué.");
  it.each([
    ["CRLF and a byte order mark", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["Windows-1252", Buffer.from(text, "latin1")],
    ["non-breaking indentation", text.replaceAll("  ", "\u00a0\u00a0")],
    [
      "an anchor and a merge key",
      text.replace("writer:\n", "writer: &w\n").replace("critic:\n", "critic:\n    <<: *w\n"),
    ],
  ])("reads %s", async (_, saved) => {
    const file = crewFile(saved, { "clean.yaml": text });
    expect((await loadCrew(file)).definition).toEqual((await loadCrew(join(dirname(file), "clean.yaml"))).definition);
  });

  it("reads JSON", async () => {
    const folder = dirname(crewFile("", { "crew.json": JSON.stringify({ $schema: "x", ...parse(BASE) }, null, "\t") }));
    const json = await loadCrew(join(folder, "crew.json"));
    expect(json.definition).toEqual((await loadCrew(join(folder, "base.yaml"))).definition);
  });
});

describe("code", () => {
  const model = { invoke: async () => "hello" };
  const tool = { name: "clock", description: "The time.", invoke: async () => "noon" };
  const measure = () => ({ value: 1 });
  const withCode = () =>
    defineCrew({
      name: "coded",
      agents: { writer: { prompt: "Write.", model, tools: ["clock"] } },
      measures: { one: measure },
      tools: { clock: tool },
      stages: { draft: { agent: "writer", gate: { thresholds: { one: { min: 1 } } } } },
    });

  it("loads the modules that a file names, by absolute path", async () => {
    const file = crewFile(BASE);
    const crew = await loadCrew(file);
    expect(crew.definition.measures.length).toBe(join(dirname(file), "length.ts"));
    expect(crew.code.measures.length({ text: "four" }, {})).toEqual({ value: 4 });
  });

  it("keeps functions, tools and models out of the definition, also through extends", () => {
    const crew = defineCrew({ extends: withCode(), maxIterations: 2 });
    expect(crew.code).toEqual({
      measures: { one: measure },
      fixes: {},
      records: {},
      tools: { clock: tool },
      models: { writer: model },
    });
    expect(crew.code.models.writer).toBe(model);
    expect(crew.definition).toMatchObject({
      measures: { one: "(code)" },
      tools: { clock: "(code)" },
      agents: { writer: { model: "(code)" } },
      stages: { draft: { maxIterations: 2 } },
    });
  });

  it("drops a model object that an override replaces by name", () => {
    expect(defineCrew({ extends: withCode(), agents: { writer: { model: "small" } } }).code.models).toEqual({});
  });

  it("names the calling file in a mistake", () => {
    expect(() => defineCrew({ extends: withCode(), agent: "writter" })).toThrow(
      /load-crew\.test\.ts:\d+: agent: .*"writer"/,
    );
  });

  it("restores a stored definition with the code that is given, or says to pass it", async () => {
    const stored = JSON.parse(JSON.stringify(withCode().definition));
    const restored = await restoreCrew(stored, undefined, defineCrew({ extends: withCode(), maxIterations: 9 }));
    expect(restored.definition.stages.draft.maxIterations).toBe(5);
    expect(restored.code.tools.clock).toBe(tool);
    await expect(restoreCrew(stored, undefined)).rejects.toThrow(/the measure "one".*Pass `crew`/);
  });

  it("restores code from a module, and keeps the definition although the module changed", async () => {
    const source = (cap: number) =>
      `const value: number = ${cap};
       export default { extends: "./base.yaml", maxIterations: value, measures: { cap: () => ({ value }) } };`;
    const file = join(dirname(crewFile("", { "crew.ts": source(2) })), "crew.ts");
    const { definition } = await loadCrew(file);
    writeFileSync(file, source(7));
    const restored = await restoreCrew(definition, file);
    expect(restored.definition.stages.draft.maxIterations).toBe(2);
    expect(Object.keys(restored.code.measures)).toEqual(["length", "cap"]);
  });

  it("restores a crew whose file is gone", async () => {
    const file = crewFile(BASE);
    const { definition } = await loadCrew(file);
    rmSync(file);
    expect((await restoreCrew(definition, file)).code.measures.length).toBeTypeOf("function");
  });

  it("lets a module import quorate where it is not installed, and finds prompts beside it", async () => {
    const folder = scratch({
      "role.md": "From beside the module.",
      "crew.ts": `import { defineCrew } from "quorate";
        export default defineCrew({ name: "own", agents: { w: { prompt: "role.md" } }, agent: "w" });`,
    });
    const crews = pathToFileURL(join(process.env.QUORATE_TEST_DIST, "crew/load-crew.js"));
    const script = `const { loadCrew } = await import(${JSON.stringify(crews)});
      console.log((await loadCrew(process.argv[1])).definition.agents.w.prompt);`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script, join(folder, "crew.ts")]);
    expect(String(output)).toBe("From beside the module.\n");
  });

  it.each([
    ["export const x = 1;", /length\.ts: it has no default export/],
    ["export default 3;", /length\.ts: its default export must be a measure/],
    ["throw new Error('boom');", /length\.ts: it could not be loaded: boom/],
  ])("refuses the module %s", async (source, message) => {
    expect(await refusal(crewFile(BASE, { "length.ts": source }))).toMatch(message);
  });
});

describe("built-in crews", () => {
  it.each(builtInCrews())("%s loads, and so does its starter, with the examples on or off", async (name) => {
    const { definition } = await loadCrew(name);
    const starter = starterCrew(name);
    expect((await loadCrew(crewFile(starter))).definition).toEqual({ ...definition, name: `my-${name}` });
    const uncommented = starter.replace(/^# (?=agents:|panel:|locked:|limits:| {2})/gm, "");
    const { stages } = (await loadCrew(crewFile(uncommented))).definition;
    expect(Object.values(stages).at(-1).panel.reviewers.legal.veto).toBe(true);
  });

  it("comes from the build's snapshot, until a prompt changes", async () => {
    const root = scratch({ "package.json": '{ "type": "module" }' });
    const project = fileURLToPath(new URL("../..", import.meta.url));
    cpSync(process.env.QUORATE_TEST_DIST, join(root, "dist"), { recursive: true });
    for (const folder of ["crews", "prompts"]) cpSync(join(project, folder), join(root, folder), { recursive: true });
    symlinkSync(join(project, "node_modules"), join(root, "node_modules"));
    execFileSync(process.execPath, [join(project, "scripts/write-crew-snapshot.mjs"), join(root, "dist")]);
    const script = `import { createRequire } from "node:module";
      const { definition } = await (await import("./dist/crew/load-crew.js")).loadCrew("pid");
      const parsed = Object.keys(createRequire(import.meta.url).cache).some((file) => /node_modules.yaml/.test(file));
      console.log(JSON.stringify({ definition, parsed }));`;
    const load = () =>
      JSON.parse(String(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root })));
    expect(load()).toEqual({ definition: (await loadCrew("pid")).definition, parsed: false });
    writeFileSync(join(root, "prompts/pid/critic.md"), "Changed.");
    expect(load()).toMatchObject({ definition: { agents: { critic: { prompt: "Changed." } } }, parsed: true });
  });

  it("gives each caller its own copy", async () => {
    (await loadCrew("pid")).definition.limits.errors = 99;
    expect((await loadCrew("pid")).definition.limits.errors).not.toBe(99);
  });

  it("finds a prompt under the package when it is not beside the file", async () => {
    const crew = await loadCrew(crewFile("extends: pid\nagents: { legal: { prompt: pid/critic.md } }"));
    expect(crew.definition.agents.legal.prompt).toBe(readPrompt("pid/critic"));
  });

  it("names the nearest", async () => {
    expect(await refusal("pdi")).toContain('Did you mean "pid"?');
    expect(() => starterCrew("pids")).toThrow('Did you mean "pid"?');
  });
});

describe("render", () => {
  it("escapes nothing, and leaves undefined values empty", () => {
    const view = { a: "<b> & {{c}}", none: undefined, list: [{ n: 0 }, { n: 2 }] };
    expect(render("{{a}}|{{none}}{{none.x}}|{{#list}}{{n}}{{none}},{{/list}}", view)).toBe("<b> & {{c}}||0,2,");
  });

  it.each(["{{b}}", "{{#b}}x{{/b}}", "{{#list}}{{b}}{{/list}}"])("refuses the missing variable in %s", (template) => {
    expect(() => render(template, { list: [{}] })).toThrow("{{b}}");
  });
});
