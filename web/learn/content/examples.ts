import files from "folder:web/learn/examples";
import { readPieces } from "../../../wasm/js/course/piece.js";

/** The gallery. */
export const examples = readPieces(files);
