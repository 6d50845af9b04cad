// Constants that `scripts/site.mjs` fills in.

/** False under `npm start`. */
declare const FOR_RELEASE: boolean;
/** The path in the release's folder of the engine, or of its first part. */
declare const ENGINE_FILE: string;
/** The name of this release's folder under `v/`. Only for the scripts outside that folder. */
declare const RELEASE: string;
/** The paths in that folder that every visitor stores. */
declare const RELEASE_FILES: string[];
/** The other paths: the tables of providers, which are stored once they are used. */
declare const OPTIONAL_FILES: string[];
