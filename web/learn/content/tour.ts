import files from "folder:web/learn/lessons";
import { readCourse } from "../../../wasm/js/course/course.js";

/** The course that comes with the site. */
export const tour = readCourse(files);
