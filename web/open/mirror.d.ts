/** The base address of the site's mirror of other hosts, or empty. The build takes it from `PLANPAD_MIRROR`. */
declare const MIRROR: string;
