// Copies into the extension what it carries: the wheel, its pinned dependencies, a schema and the licence.
import { cpSync, readdirSync, rmSync } from "node:fs";

rmSync("bundled", { recursive: true, force: true });
const wheels = readdirSync("../dist").filter((name) => name.endsWith(".whl"));
if (wheels.length !== 1) throw new Error("../dist must hold exactly one wheel. Run `make wheel`.");
cpSync(`../dist/${wheels[0]}`, `bundled/${wheels[0]}`);
cpSync("../server/requirements.txt", "bundled/requirements.txt");
cpSync("../schemas/session-config.schema.json", "bundled/session-config.schema.json");
cpSync("../LICENSE", "LICENSE");
