import { serve } from "../task-worker.js";
import { place } from "./place.js";

serve(place);
