// The gallery of examples.
import answers from "answers:web/learn/examples";
import { examples } from "./content/examples.js";
import { galleryOf } from "./Gallery.js";

/** The list for an empty slug, and undefined for one that names no example. */
export const pageOf = galleryOf({
  area: "examples",
  title: "Examples",
  noun: "example",
  lede: "Each opens with its plan, ready to edit. Your own work stays as it is.",
  placeholder: "A topic, a resource type or an error",
  verb: "Try it",
  pieces: examples,
  answers,
});
