import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Repeats `attempt` until it does not throw. The editor reacts in its own time, and says nothing when it is done. */
export async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
  }
}
