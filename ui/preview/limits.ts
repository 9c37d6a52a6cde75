/** In characters. */
export const MAX_DIAGRAM = 50_000;
export const MAX_SVG = 2_000_000;
