// Does the part of sharing that needs no engine, and whose time grows with the work: compressing, scanning and printing.
import { scanSteps, withoutStandIns } from "../../wasm/js/scenario/credentials.js";
import { markdownReport } from "../../wasm/js/scenario/export/markdown.js";
import { decodeLink, encodeLink } from "../../wasm/js/scenario/link.js";
import { embedSnippets } from "../embed/snippets.js";
import { serve } from "../task-worker.js";
import { messageOf } from "../words.js";

type ExportZip = typeof import("../../wasm/js/scenario/export/zip.js").exportZip;

const exportZip = async (...given: Parameters<ExportZip>) =>
  (await import("../../wasm/js/scenario/export/zip.js")).exportZip(...given);

const CHORES = { decodeLink, embedSnippets, encodeLink, exportZip, markdownReport, scanSteps, withoutStandIns };

/** The functions that the worker offers. */
export type Chores = typeof CHORES;

/** A refusal is an ordinary answer, so it is not thrown: that would end the worker. */
export type ChoreReply = { done: unknown } | { refusal: string };

serve(async ([name, given]: [keyof Chores, unknown[]]): Promise<ChoreReply> => {
  try {
    return { done: await (CHORES[name] as (...given: unknown[]) => unknown)(...given) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
});
