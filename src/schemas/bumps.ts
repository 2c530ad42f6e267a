import * as z from 'zod';

const words = z.array(z.string());
const kind = z.enum(['plugin', 'skill']);

/** What `bump --format json` prints. Paths are relative to the folder that was given. */
export const bumpsSchema = z.object({
  formatVersion: z.literal(1),
  bumps: z.array(
    z.object({
      name: z.string(),
      kind,
      path: z.string(),
      before: z.string(),
      after: z.string(),
      level: z.enum(['patch', 'minor', 'major']),
      reasons: words,
      files: words,
    }),
  ),
  /** Those of `versions.files` that get the lockstep version. */
  otherFiles: words,
  /** The plugins and skills that could not be bumped or compared. */
  problems: z.array(z.object({ name: z.string(), kind, message: z.string(), help: z.string() })),
  /** The plugins that depend on another at a range which its new version is outside of. */
  warnings: z.array(z.object({ name: z.string(), message: z.string(), help: z.string() })),
  /** The plugins that have no version, and need none. */
  unversioned: words,
});

export type Bumps = z.infer<typeof bumpsSchema>;
