// Constants that `scripts/site.mjs` fills in.

/** False under `npm start`. */
declare const FOR_RELEASE: boolean;
/** The name of this release's folder under `v/`. Only for the scripts outside that folder. */
declare const RELEASE: string;
/** The paths in that folder. */
declare const RELEASE_FILES: string[];
