import { setTimeout as sleep } from "node:timers/promises";

/** Generous, because it is only ever reached by a test that fails. */
const PATIENCE = Number(process.env.BOBBIN_PATIENCE ?? 30_000);

/** Polls until `check` returns something truthy, and returns that. A check that throws is tried again. */
export async function until(check, what = String(check), patience = PATIENCE) {
  const deadline = Date.now() + patience;
  for (;;) {
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for: ${what}`, { cause });
    await sleep(25);
  }
}

/** Polls until `assertion` passes, and fails with its last error. */
export async function eventually(assertion) {
  await until(async () => (await assertion(), true)).catch((error) => Promise.reject(error.cause));
}
