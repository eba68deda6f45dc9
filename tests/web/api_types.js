// Write the API's types for the type check, from the OpenAPI document of the code as it is now.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const python = process.platform === "win32" ? ".venv/Scripts/python.exe" : ".venv/bin/python";
const print = "import json; from extension_api.openapi import document; print(json.dumps(document()))";
const document = JSON.parse(execFileSync(python, ["-c", print], { encoding: "utf8" }));
// A command may leave out a field that has a default.
const types = await openapiTS(document, { defaultNonNullable: false });
mkdirSync(".generated", { recursive: true });
writeFileSync(".generated/api.d.ts", astToString(types));
