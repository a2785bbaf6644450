/** Why an install failed, read from what uv, pip or Python printed. */

/** The first that fits counts: a failed build may go on to mention anything, and pip blames a package for a dead network. */
const CAUSES: [RegExp, (found: string) => string][] = [
  [/No space left|not enough space|Disk quota/i, () => "The disk is full."],
  [
    /Failed (?:to build|building wheel for) [`']?([\w.-]+)|subprocess-exited-with-error/,
    (name) => `${name || "A package"} has no ready-made build for this system and Python, and could not be built.`,
  ],
  [/ensurepip is not/, () => "This Python has no venv module. Install uv, or python3-venv on Debian."],
  [/certificate|UnknownIssuer/i, () => "A certificate was refused. Behind a proxy, name its own in SSL_CERT_FILE."],
  [/\b(40[137]) (?:Unauthorized|Forbidden|Proxy|Client Error)/, (code) => `The index or the proxy refused (${code}).`],
  [
    /error sending request|dns error|ConnectionError|ProxyError|timed out|(?:network|connectivity) (?:is|was) disabled|offline/i,
    () => "The download failed. Check the network or proxy.",
  ],
  [/Permission denied|Access is denied|Read-only file system/i, () => "A file could not be written or run."],
];

const LABEL = /^(?:error|cause|caused by): /i;

export function causeIn(output: string): string {
  const lines = output.split("\n").map((line) => line.trim());
  const lastError = (lines.findLast((line) => LABEL.test(line)) ?? lines.at(-1) ?? "").replace(LABEL, "").slice(0, 200);
  for (const [pattern, words] of CAUSES) {
    const match = pattern.exec(output);
    if (match) return `${words(match[1] ?? "")} (${lastError})`;
  }
  return lastError;
}
