/** Settling a note's lines: one from a code action, or all in turn. */
import type { Server } from "./server";
import type { Target } from "./target";
import { editAndSave, showReport } from "./ui";

/** Runs a code action that settles a line. The server has put the line's id into the target. */
export async function settle(server: Server, target: Target): Promise<void> {
  const { uri, done, open, drop } = target;
  showReport(uri, await editAndSave(uri, () => server.execute("settle", { uri, done, open, drop })));
}

export async function review(server: Server, { uri }: Target): Promise<void> {
  await server.execute("review", { uri });
}
