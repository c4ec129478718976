/** The folder of the build. This module lies as deep in it as the command's bundle does. */
export const DIST = new URL("../", import.meta.url);
