// Saves the checked built-in crews into the build in the folder given. See src/crew/snapshot.ts.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const built = (path) => import(pathToFileURL(resolve(process.argv[2], path)));
const { builtInCrews } = await built("crew/package-files.js");
const { loadCrew } = await built("crew/load-crew.js");
const { writeSnapshot } = await built("crew/snapshot.js");

const crews = {};
for (const name of builtInCrews()) {
  try {
    crews[name] = (await loadCrew(name)).definition;
  } catch (error) {
    // A crew that is left out is read from its file, and fails there with the same message.
    console.error(error.message);
  }
}
writeSnapshot(crews);
