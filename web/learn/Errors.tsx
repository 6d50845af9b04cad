// The index of errors: for each, what it means, an example that fails with it, and the fix.
import answers from "answers:web/learn/errors";
import { errors } from "./content/errors.js";
import { galleryOf } from "./Gallery.js";

/** The list for an empty code, and undefined for one that has no page. */
export const pageOf = galleryOf({
  area: "errors",
  title: "Errors",
  noun: "error",
  lede: "What the common errors of Terraform and OpenTofu mean. Each has a small example that fails, and its fix.",
  placeholder: "Paste an error message",
  verb: "Try this fix",
  pieces: errors,
  answers,
});
