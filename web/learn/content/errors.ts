import files from "folder:web/learn/errors";
import { readPieces } from "../../../wasm/js/course/piece.js";

/** The index of errors. Each slug is a diagnostic's code, and each title its summary. */
export const errors = readPieces(files);
