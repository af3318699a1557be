// Bundles the studio's pages into the build given. Their libraries are then not needed where the package is installed.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const out = `${process.argv[2]}/studio`;
const shared = { bundle: true, minify: true, format: "esm", metafile: true, logLevel: "warning" };

rmSync(`${out}/ui`, { recursive: true, force: true });
const builds = await Promise.all([
  build({ ...shared, entryPoints: ["src/studio/ui/main.tsx"], outfile: `${out}/assets/studio.js`, target: "es2022" }),
  build({ ...shared, entryPoints: ["src/studio/ui/styles/studio.css"], outfile: `${out}/assets/studio.css` }),
  build({ ...shared, entryPoints: ["src/studio/ui/report.tsx"], outfile: `${out}/ui/report.js`, platform: "node" }),
]);

// The bundled libraries' licences travel with them.
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...folders].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync(`${out}/assets/licences.txt`, notices.join("\n\n"));
