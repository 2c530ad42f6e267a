import { parentPort } from 'node:worker_threads';
import type { Reply, Request, Work } from '../base/second-thread.ts';

const LOADERS: Record<Work, () => Promise<(input: never) => unknown>> = {
  program: async () => (await import('../analysis/programs/read-program.ts')).readHere,
  deflate: async () => (await import('../release/deflate.ts')).deflateAll,
  searchWords: async () => (await import('../search/telling-words.ts')).tellingWords,
  markdown: async () => (await import('../portal/render-documents.ts')).renderDocuments,
  texts: async () => (await import('../portal/instructed.ts')).readTexts,
};
const loaded: Partial<Record<Work, Promise<(input: never) => unknown>>> = {};

parentPort?.on('message', async ({ id, work, input }: Request) => {
  loaded[work] ??= LOADERS[work]();
  const reply: Reply = await loaded[work]
    .then(async (run) => ({ id, output: await run(input as never) }))
    .catch((error) => ({ id, error }));
  parentPort?.postMessage(reply);
});
