// node pyodide.mjs FOLDER PROGRAM: run a Python program under Pyodide, in a folder of this machine.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, program] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(process.env.PYODIDE, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/drive", folder); // where JupyterLite keeps a student's files
pyodide.FS.chdir("/drive");
try {
  pyodide.runPython(readFileSync(program, "utf8"));
} catch (error) {
  console.error(error.message); // or node would print all of Pyodide's source
  process.exit(1);
}
