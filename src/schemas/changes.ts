import * as z from 'zod';
import { findingSchema } from './report.ts';
import { capabilitiesSchema, indexEntrySchema, verdictSchema } from './skill-index.ts';

const words = z.array(z.string());

/** A side is absent when the skill, or the value, does not exist on it. */
const beforeAndAfter = <T extends z.ZodType>(value: T) =>
  z.object({ before: value.optional(), after: value.optional() });

/** The capabilities of an index entry, and what it reaches through the gateway. */
const reachSchema = capabilitiesSchema.extend({
  servers: words.optional(),
  /** "NAME" for each script tool, and "NAME: TOOL" for each tool that it may call. */
  scriptTools: words.optional(),
});

const listChangeSchema = z.object({ added: words, removed: words, modified: words });

export const skillChangeSchema = z.object({
  name: z.string(),
  /** The plugin that it is a part of. */
  plugin: z.string().optional(),
  path: z.string(),
  status: z.enum(['added', 'removed', 'renamed', 'modified']),
  previousName: z.string().optional(),
  previousPath: z.string().optional(),
  /** Only when it differs. */
  description: beforeAndAfter(z.string()).optional(),
  version: beforeAndAfter(z.string()),
  tokens: beforeAndAfter(indexEntrySchema.shape.tokens),
  /** A file whose mode changed counts as modified. */
  files: listChangeSchema,
  /** Files from outside the skill that its package newly holds, by `package.shared`. */
  shared: words.optional(),
  /** It has evals, and they stayed the same while its description or its instructions changed. */
  evalsUnchanged: z.literal(true).optional(),
  capabilities: z.object({
    added: reachSchema,
    removed: reachSchema,
    /** What runs unasked and was there before, but whose settings or file now differ. Absent when there is none. */
    changed: capabilitiesSchema.optional(),
  }),
  /** Clients whose verdict got worse, with the new verdict. */
  clientsLost: z.array(verdictSchema.extend({ client: z.string() })),
});

/** `files` and `capabilities` are of its own files. Its skills have entries of their own. */
export const pluginChangeSchema = skillChangeSchema
  .omit({ plugin: true, shared: true, evalsUnchanged: true, tokens: true, clientsLost: true })
  .extend({
    /** `changed` was there before, but its settings or its file now differ. */
    capabilities: z.object({ added: capabilitiesSchema, removed: capabilitiesSchema, changed: capabilitiesSchema }),
    /** By the names of their files, without the ending. */
    commands: listChangeSchema,
    agents: listChangeSchema,
    /** By the names of their folders. */
    skills: listChangeSchema,
  });

/** An entry of a marketplace whose files are elsewhere. */
const externalChangeSchema = z.object({
  marketplace: z.string(),
  name: z.string(),
  source: beforeAndAfter(z.string()),
  /** Of the commands, hooks and servers that are written in the entry, if those are new or differ. */
  capabilities: capabilitiesSchema.optional(),
  /** What the lock file says, if it has a record of what the entry names now. */
  record: z
    .object({
      commit: beforeAndAfter(z.string()),
      version: beforeAndAfter(z.string()),
      /** Each as "KIND NAME". */
      components: listChangeSchema.omit({ modified: true }),
      capabilities: z.object({ added: capabilitiesSchema, removed: capabilitiesSchema }),
    })
    .optional(),
});

const marketplaceChangeSchema = skillChangeSchema
  .pick({ name: true, path: true, status: true, previousName: true })
  .extend({
    /** Its local entries, by name. One that came or went with its plugin or its skill is left out. */
    entries: listChangeSchema,
  });

export const addedSuppressionSchema = z.object({
  /** Or the plugin, for a comment in its own files. */
  skill: z.string(),
  file: z.string(),
  line: z.int().positive(),
  rule: z.string(),
  reason: z.string(),
});

/** A setting of the config that now lets more through. */
export const weakeningSchema = z.object({
  /** A rule id, a key such as `limits.files` or `servers.crm`, or `hidden` for skills that are hidden no longer. */
  setting: z.string(),
  before: z.string(),
  after: z.string(),
  /** The skills that it applies to, when not all. */
  skills: words.optional(),
});

/** The riskiest first. */
export const EDIT_KINDS = [
  'download',
  'action',
  'hidden-text',
  'network',
  'tools',
  'reached',
  'host',
  'command',
  'program',
  'code',
  'variable',
  'stranded',
  'unknown-key',
  'key',
  'unresolved',
  'gap',
  'unread',
  'section',
  'file',
  'test',
  'doc',
] as const;

/** One thing that a change does. docs/pull-requests.md says what each kind has. */
const editSchema = z.object({
  kind: z.enum(EDIT_KINDS),
  status: z.enum(['added', 'removed', 'modified', 'renamed']),
  needsReview: z.boolean(),
  /** The folder of the skill whose file it is in. */
  skill: z.string().optional(),
  /** The name of the plugin whose own file, or whose entry, it is in. */
  plugin: z.string().optional(),
  file: z.string(),
  /** Absent for a whole file. */
  line: z.int().positive().optional(),
  subject: z.string().optional(),
  key: z.string().optional(),
  /** Both are absent for a value that may be secret. */
  before: z.string().optional(),
  after: z.string().optional(),
});

/** What `diff --format json` prints. */
export const changesSchema = z.object({
  formatVersion: z.literal(1),
  skills: z.array(skillChangeSchema),
  plugins: z.array(pluginChangeSchema),
  externalPlugins: z.array(externalChangeSchema),
  /** Only when one changed. */
  marketplaces: z.array(marketplaceChangeSchema).optional(),
  suppressions: z.array(addedSuppressionSchema),
  weakened: z.array(weakeningSchema),
  /** False only when each change to a skill, a plugin, a marketplace or the settings was understood, and gives no new power. */
  needsReview: z.boolean(),
  edits: z.array(editSchema),
  /** The other files that changed. */
  notReviewed: words,
  /** The errors and warnings that the base had, at their places there. */
  fixed: z.array(findingSchema.pick({ rule: true, file: true, line: true, message: true })),
});

export type Reach = z.infer<typeof reachSchema>;
export type SkillChange = z.infer<typeof skillChangeSchema>;
export type PluginChange = z.infer<typeof pluginChangeSchema>;
export type MarketplaceChange = z.infer<typeof marketplaceChangeSchema>;
export type AddedSuppression = z.infer<typeof addedSuppressionSchema>;
export type Weakening = z.infer<typeof weakeningSchema>;
export type Edit = z.infer<typeof editSchema>;

export interface ExternalChange extends z.infer<typeof externalChangeSchema> {
  /** Only the action and `update` fetch a plugin. */
  fetched?: {
    /** Why it could not be fetched, or why its record is of no use. */
    problem?: string | undefined;
    /** Its files were read, and so were those that the entry named before. */
    isCompared?: boolean;
    /** The review of its files. */
    changes?: Changes | undefined;
  };
}

export interface Changes extends z.infer<typeof changesSchema> {
  externalPlugins: ExternalChange[];
}
