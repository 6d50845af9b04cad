// Scenarios: their type, their notation, playing one, and links.
export { digestOf } from "./checksum.js";
export { type Finding, findCredentials } from "./credentials.js";
export { isLinkFragment } from "./fragment.js";
export { decodeLink, encodeLink, LinkError, type LinkProblem } from "./link.js";
export { NotationError, type ParseOptions, parseScenario } from "./parse.js";
export { asWritten, type Played, play, requestOf, type Situation, type Turn } from "./play.js";
export { printScenario } from "./print.js";
export { type Claim, type Scenario, type Step, scenarioOfFiles } from "./scenario.js";
export { splitWords } from "./words.js";
