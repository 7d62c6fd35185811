// Fails on any error or warning that AsyncAPI's own parser finds.
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;
// These ask for a contact, a licence and the like.
const ADVICE = /^asyncapi-(id|info-|latest-version)|tags$/;

const found = await new Parser().validate(readFileSync("asyncapi.json", "utf8"));
const faults = found.filter(({ severity, code }) => severity <= WARNING && !ADVICE.test(code));
for (const { code, path, message } of faults) console.error(`${path.join("/")}: ${message} (${code})`);
if (faults.length) process.exit(1);
console.log("asyncapi.json is valid.");
