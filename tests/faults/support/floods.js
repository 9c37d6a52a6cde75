// Steps of `stream` that write as fast as they are read.

import { MEMORY_CAP } from "./confinement.js";

/** `piece` is text, or makes the nth piece. It goes on until the request ends. */
export const endlessly = (piece) => async (response) => {
  for (let n = 0; !response.destroyed; n++) {
    await new Promise((written) => response.write(typeof piece === "function" ? piece(n) : piece, written));
  }
};

/** Is over once more has been read than a capped program could hold, but keeps writing. */
export const pastTheCap = (piece) => (response) =>
  new Promise((passed) => {
    const counted = (n) => (n * piece.length > MEMORY_CAP && passed(), piece);
    endlessly(counted)(response).then(passed);
  });
