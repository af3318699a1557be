import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { request, standInHub } from "./stand-in-hub.js";
import { toyModel } from "./toy-model.js";

const large = toyModel("HuggingFaceTB/SmolLM3-3B", { type: "smollm3", sharded: true });
const medium = toyModel("HuggingFaceTB/SmolLM2-360M-Instruct");
const small = toyModel("HuggingFaceTB/SmolLM2-135M-Instruct");
const SMALL = "local:SmolLM2-135M-Instruct";
const WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct/model.safetensors";
const answer = async (backend) => (await backend.complete(request())).text;
const sendHalf = (response, then) => {
  response.writeHead(200, { "content-length": small[WEIGHTS].length });
  response.write(small[WEIGHTS].subarray(0, small[WEIGHTS].length / 2), then);
  return true;
};

test("converts the default model when no ready file is published, with progress and the token", async () => {
  const hub = await standInHub({ ...large, ...small });
  const backend = await hub.open("local");
  expect(backend.info).toMatchObject({ name: "SmolLM3-3B", local: true, small: true, tiny: true });
  expect(backend.info.speed.output).toBeGreaterThan(0);
  expect(await answer(backend)).toBe("Ab. Cd");
  expect(hub.requests[0]).toMatchObject({
    path: "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf",
    headers: { authorization: "Bearer made-up-token" },
  });
  const { done, total } = hub.notices.at(-1).progress;
  expect(done).toBe(total);
  expect(readdirSync(hub.folder)).toEqual(["SmolLM3-3B.gguf"]);
});

test("takes a ready file from the catalog, any repository, a path or the cache", async () => {
  const first = await standInHub(small);
  await first.open(SMALL);
  const path = join(first.folder, "SmolLM2-135M-Instruct.gguf");
  const gguf = readFileSync(path);
  const hub = await standInHub({ "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf": gguf, "me/mine/q8/toy.gguf": gguf });
  for (const spec of ["local", "local:smollm3-3b", "local:hf:me/mine/q8/toy.gguf", `local:${path}`]) {
    expect(await answer(await hub.open(spec))).toBe("Ab. Cd");
  }
  expect(hub.requests).toHaveLength(2);
});

test("falls back in order, and tells every run", async () => {
  const hub = await standInHub(small);
  const [a, b] = await Promise.all([hub.open("local"), hub.open("local")]);
  expect(a.info.name).toBe("SmolLM2-135M-Instruct");
  expect(b.info).toBe(a.info);
  const told = expect.stringMatching(
    /smaller SmolLM2-135M-Instruct\. SmolLM3-3B is not .*404.* SmolLM2-360M-Instruct is/,
  );
  expect(hub.notices.filter((notice) => !notice.progress)).toEqual([{ message: told }, { message: told }]);
});

test("does not download a model that memory cannot hold", async () => {
  const memory = vi.spyOn(process, "constrainedMemory").mockReturnValue(2e9);
  onTestFinished(() => memory.mockRestore());
  const hub = await standInHub({ ...large, ...medium });
  expect((await hub.open("local")).info.name).toBe("SmolLM2-360M-Instruct");
  expect(hub.notices.at(-1).message).toContain("needs 3.5 GB of memory");
  expect(hub.requests.filter(({ path }) => path.includes("SmolLM3"))).toEqual([]);
});

test("says how to get a model when there is none, and tries again next time", async () => {
  const files = {};
  const hub = await standInHub(files);
  await expect(hub.open("local")).rejects.toMatchObject({
    fault: "no_model",
    message: expect.stringMatching(/404.*OPENAI_API_KEY/),
  });
  Object.assign(files, small);
  expect((await hub.open("local")).info.name).toBe("SmolLM2-135M-Instruct");
});

test("takes up a broken download where it stopped", async () => {
  let broken = 0;
  const hub = await standInHub(
    small,
    (path, _, response) => path === WEIGHTS && broken++ === 0 && sendHalf(response, () => response.socket.end()),
  );
  expect(await answer(await hub.open(SMALL))).toBe("Ab. Cd");
  expect(hub.requests.at(-1).headers.range).toMatch(/^bytes=[1-9]/);
});

test("a download that keeps breaking, or is not a model, leaves no file", async () => {
  const hub = await standInHub(
    { ...small, "me/mine/page.gguf": Buffer.from("<html>") },
    (path, _, response) => path === WEIGHTS && sendHalf(response, () => response.socket.end()),
  );
  await expect(hub.open(SMALL)).rejects.toMatchObject({ fault: "no_model" });
  expect(readdirSync(hub.folder)).toEqual([]);
  await expect(hub.open("local:hf:me/mine/page.gguf")).rejects.toThrow("not a GGUF file");
  expect(readdirSync(join(hub.folder, "me/mine"))).toEqual([]);
});

test("one run's abort of a download does not fail another that waits for it", async () => {
  const first = new AbortController();
  const hub = await standInHub(
    small,
    (path, _, response) =>
      path === WEIGHTS && !first.signal.aborted && sendHalf(response, () => first.abort(new Error("enough"))),
  );
  const [aborted, other] = await Promise.allSettled([hub.open(SMALL, first.signal), hub.open(SMALL)]);
  expect(aborted.reason.message).toBe("enough");
  expect(await answer(other.value)).toBe("Ab. Cd");
  expect(readdirSync(hub.folder)).toEqual(["SmolLM2-135M-Instruct.gguf"]);
});

test("refuses names that cannot be a model", async () => {
  const hub = await standInHub({});
  writeFileSync(join(hub.folder, "notes.txt"), "Some notes.");
  const paths = [join(hub.folder, "absent.gguf"), join(hub.folder, "notes.txt"), hub.folder];
  for (const target of [...paths, "hf:me/mine", "hf:me/../../up.gguf"]) {
    await expect(hub.open(`local:${target}`)).rejects.toMatchObject({ code: "invalid_option" });
  }
  expect(hub.requests).toEqual([]);
});

function inChild(body, before = "") {
  const backend = pathToFileURL(join(process.env.QUORATE_TEST_DIST, "models/local/local-backend.js"));
  const script = `${before}
    const { openLocalBackend } = await import("${backend}");
    const signal = new AbortController().signal;
    const open = () => openLocalBackend("${SMALL}", { signal, onNotice() {} });
    ${body}`;
  const file = join(process.env.QUORATE_MODELS, "child.mjs");
  writeFileSync(file, script);
  return promisify(execFile)(process.execPath, [file]);
}

test("a process that used the model ends by itself and prints nothing", async () => {
  await standInHub(small);
  const body = `console.log((await (await open()).complete({ ...${JSON.stringify(request())}, signal })).text)`;
  expect(await inChild(body)).toEqual({ stdout: "Ab. Cd\n", stderr: "" });
});

test("names the package to install when it is missing", async () => {
  await standInHub(small);
  const hook = `export const resolve = (name, context, next) => next(name === "node-llama-cpp" ? "not-installed" : name)`;
  const register = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});`;
  const { stdout } = await inChild("await open().catch((error) => console.log(error.fault, error.message))", register);
  expect(stdout).toMatch(/^no_model .*npm install node-llama-cpp@3\.21\.1/);
});
