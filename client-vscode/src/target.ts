import type { Overlap } from "./types";

/** What an extension command acts on: the subject of a side-bar row, or the argument of a code action or lens. */
export interface Target {
  uri: string;
  name?: string;
  from?: string;
  conversation?: string;
  fresh?: boolean;
  accept?: { path: string }[];
  agent?: string;
  overlap?: Overlap;
  /** The ids of lines to settle. */
  done?: string[];
  open?: string[];
  drop?: string[];
}
