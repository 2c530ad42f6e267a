// Whole kinds of work move to the second core, and not whole skills: each thread must warm up all the code that it runs.
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

/** What src/tasks/second-thread.worker.ts can do. */
export type Work = 'program' | 'deflate' | 'searchWords' | 'markdown' | 'texts';
export interface Request {
  id: number;
  work: Work;
  input: unknown;
}
export type Reply = { id: number; output: unknown } | { id: number; error: unknown };

const WORKER = new URL('second-thread.worker.js', import.meta.url);

let users = 0;
let thread: ReturnType<typeof startThread> | undefined;

function startThread() {
  const waiting = new Map<number, (reply?: Reply) => void>();
  let count = 0;
  let worker: Worker | undefined;
  const giveUp = () => {
    worker = undefined;
    for (const settle of waiting.values()) settle();
  };
  try {
    // The caller's flags, such as --input-type or a loader, are not for this file.
    worker = new Worker(WORKER, { execArgv: [] });
    worker.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
    worker.on('error', giveUp).on('exit', giveUp);
  } catch {
    // Node's permission model, or a limit of the machine, may allow no thread.
  }
  return {
    /** Undefined if the thread did not start, or has died. */
    async ask(work: Work, input: unknown) {
      if (!worker) return undefined;
      const id = count++;
      worker.postMessage({ id, work, input } satisfies Request);
      const reply = await new Promise<Reply | undefined>((resolve) => waiting.set(id, resolve));
      waiting.delete(id);
      return reply;
    },
    /** Ends it, once nobody needs it. */
    release() {
      if (users > 0 || waiting.size > 0) return;
      thread = undefined;
      void worker?.terminate();
    },
  };
}

/** While `job` runs, work that is `movable` goes to a second thread. That starts when it is first needed. */
export async function withSecondThread<T>(job: () => Promise<T>): Promise<T> {
  // The worker's file exists only in our own bundle.
  if (availableParallelism() < 2 || !fs.existsSync(WORKER)) return job();
  users++;
  try {
    return await job();
  } finally {
    users--;
    thread?.release();
  }
}

/** A pure function of plain data, which either thread can run. `load` gets it for this one. */
export function movable<In, Out>(work: Work, load: () => Promise<(input: In) => Out> | ((input: In) => Out)) {
  return async (input: In): Promise<Awaited<Out>> => {
    if (users > 0) {
      thread ??= startThread();
      const reply = await thread.ask(work, input).finally(thread.release);
      if (reply && 'error' in reply) throw reply.error;
      if (reply) return reply.output as Awaited<Out>;
    }
    return await (await load())(input);
  };
}
