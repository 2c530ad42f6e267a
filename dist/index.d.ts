/** Checks every skill, and gives what `check --format json` prints. Findings do not make it reject. */
export declare function check(options?: CheckOptions): Promise<Report>;

/** Writes the release and the portal. It rejects with `invalid_skill` when errors stop the build. */
export declare function build(options?: BuildOptions): Promise<BuildResult>;

/** Compares the work tree with a git revision, and gives what `diff --format json` prints. */
export declare function diff(options: DiffOptions): Promise<Changes>;

/** Raises the version of each plugin and skill that changed, and gives what `bump --format json` prints. */
export declare function bump(options?: BumpOptions): Promise<Bumps>;

/** Opens a release folder, or the release of the portal at a URL. */
export declare function openRelease(source: string): Promise<Release>;

export type BuildOptions = {
  /** The folder to write, which is replaced whole. By default, skillquay-out in `dir`. */
  out?: string | undefined;
  /** Write the release only, and no portal. */
  noSite?: boolean | undefined;
  /** The address that the portal will have. */
  siteUrl?: string | undefined;
  /** Leave out the skills that have errors, and build the rest. */
  skipInvalid?: boolean | undefined;
  /** A repository, a folder of skills or one skill. By default, the current folder. */
  dir?: string | undefined;
  /** A config file to use in place of the nearest skillquay.yml. */
  config?: string | undefined;
};

export type BumpOptions = {
  /** Only these plugins, with their skills, and these skills. With a level or `to`, even if they did not change. */
  names?: Array<string> | undefined;
  /** By default, what changed decides. */
  major?: boolean | undefined;
  minor?: boolean | undefined;
  patch?: boolean | undefined;
  /** The exact version. */
  to?: string | undefined;
  /** Compare with where HEAD parted from this revision, and read no other history. */
  since?: string | undefined;
  /** Write nothing. */
  dryRun?: boolean | undefined;
  /** A repository, a folder of skills or one skill. By default, the current folder. */
  dir?: string | undefined;
  /** A config file to use in place of the nearest skillquay.yml. */
  config?: string | undefined;
};

export type Bumps = {
  formatVersion: 1;
  bumps: Array<{
    name: string;
    kind: "plugin" | "skill";
    path: string;
    before: string;
    after: string;
    level: "major" | "minor" | "patch";
    reasons: Array<string>;
    files: Array<string>;
  }>;
  /** Those of `versions.files` that get the lockstep version. */
  otherFiles: Array<string>;
  /** The plugins and skills that could not be bumped or compared. */
  problems: Array<{
    name: string;
    kind: "plugin" | "skill";
    message: string;
    help: string;
  }>;
  /** The plugins that depend on another at a range which its new version is outside of. */
  warnings: Array<{
    name: string;
    message: string;
    help: string;
  }>;
  /** The plugins that have no version, and need none. */
  unversioned: Array<string>;
};

export type Changes = {
  externalPlugins: Array<{
    /** Only the action and `update` fetch a plugin. */
    fetched?: undefined | {
      /** Why it could not be fetched, or why its record is of no use. */
      problem?: string | undefined;
      /** Its files were read, and so were those that the entry named before. */
      isCompared?: boolean | undefined;
      /** The review of its files. */
      changes?: Changes | undefined;
    };
    marketplace: string;
    name: string;
    source: {
      before?: string | undefined;
      after?: string | undefined;
    };
    /** Of the commands, hooks and servers that are written in the entry, if those are new or differ. */
    capabilities?: undefined | {
      /** Tools that run without asking. */
      tools?: Array<string> | undefined;
      scripts?: Array<string> | undefined;
      /** Hosts that the scripts name. */
      hosts?: Array<string> | undefined;
      /** Environment variables that the scripts read. */
      env?: Array<string> | undefined;
      /** Commands that run when the skill is loaded. */
      commands?: Array<string> | undefined;
      /** "EVENT: command" for each hook. */
      hooks?: Array<string> | undefined;
      /** "NAME: command or host" for each server in .mcp.json. */
      mcpServers?: Array<string> | undefined;
      /** "NAME: command" for each language server of a plugin. */
      lspServers?: Array<string> | undefined;
      /** Files under bin/, and native executables. */
      binaries?: Array<string> | undefined;
    };
    /** What the lock file says, if it has a record of what the entry names now. */
    record?: undefined | {
      commit: {
        before?: string | undefined;
        after?: string | undefined;
      };
      version: {
        before?: string | undefined;
        after?: string | undefined;
      };
      /** Each as "KIND NAME". */
      components: {
        added: Array<string>;
        removed: Array<string>;
      };
      capabilities: {
        added: {
          /** Tools that run without asking. */
          tools?: Array<string> | undefined;
          scripts?: Array<string> | undefined;
          /** Hosts that the scripts name. */
          hosts?: Array<string> | undefined;
          /** Environment variables that the scripts read. */
          env?: Array<string> | undefined;
          /** Commands that run when the skill is loaded. */
          commands?: Array<string> | undefined;
          /** "EVENT: command" for each hook. */
          hooks?: Array<string> | undefined;
          /** "NAME: command or host" for each server in .mcp.json. */
          mcpServers?: Array<string> | undefined;
          /** "NAME: command" for each language server of a plugin. */
          lspServers?: Array<string> | undefined;
          /** Files under bin/, and native executables. */
          binaries?: Array<string> | undefined;
        };
        removed: {
          /** Tools that run without asking. */
          tools?: Array<string> | undefined;
          scripts?: Array<string> | undefined;
          /** Hosts that the scripts name. */
          hosts?: Array<string> | undefined;
          /** Environment variables that the scripts read. */
          env?: Array<string> | undefined;
          /** Commands that run when the skill is loaded. */
          commands?: Array<string> | undefined;
          /** "EVENT: command" for each hook. */
          hooks?: Array<string> | undefined;
          /** "NAME: command or host" for each server in .mcp.json. */
          mcpServers?: Array<string> | undefined;
          /** "NAME: command" for each language server of a plugin. */
          lspServers?: Array<string> | undefined;
          /** Files under bin/, and native executables. */
          binaries?: Array<string> | undefined;
        };
      };
    };
  }>;
  formatVersion: 1;
  skills: Array<{
    name: string;
    path: string;
    status: "added" | "modified" | "removed" | "renamed";
    version: {
      before?: string | undefined;
      after?: string | undefined;
    };
    tokens: {
      before?: undefined | {
        metadata: number;
        instructions: number;
        resources: number;
      };
      after?: undefined | {
        metadata: number;
        instructions: number;
        resources: number;
      };
    };
    /** A file whose mode changed counts as modified. */
    files: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    capabilities: {
      added: {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
        servers?: Array<string> | undefined;
        /** "NAME" for each script tool, and "NAME: TOOL" for each tool that it may call. */
        scriptTools?: Array<string> | undefined;
      };
      removed: {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
        servers?: Array<string> | undefined;
        /** "NAME" for each script tool, and "NAME: TOOL" for each tool that it may call. */
        scriptTools?: Array<string> | undefined;
      };
      /** What runs unasked and was there before, but whose settings or file now differ. Absent when there is none. */
      changed?: undefined | {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
      };
    };
    /** Clients whose verdict got worse, with the new verdict. */
    clientsLost: Array<{
      status: "partial" | "refused" | "works";
      client: string;
      /** For `partial`: the frontmatter keys that this client passes over. */
      ignored?: Array<string> | undefined;
      /** A sentence each: why it is `refused`, or what is missing beyond keys if it is `partial`. */
      reasons?: Array<string> | undefined;
      /** For `refused`: the same, for a reader who is no programmer. */
      explanation?: string | undefined;
    }>;
    /** The plugin that it is a part of. */
    plugin?: string | undefined;
    previousName?: string | undefined;
    previousPath?: string | undefined;
    /** Only when it differs. */
    description?: undefined | {
      before?: string | undefined;
      after?: string | undefined;
    };
    /** Files from outside the skill that its package newly holds, by `package.shared`. */
    shared?: Array<string> | undefined;
    /** It has evals, and they stayed the same while its description or its instructions changed. */
    evalsUnchanged?: true | undefined;
  }>;
  plugins: Array<{
    /** A file whose mode changed counts as modified. */
    files: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    name: string;
    path: string;
    status: "added" | "modified" | "removed" | "renamed";
    version: {
      before?: string | undefined;
      after?: string | undefined;
    };
    /** `changed` was there before, but its settings or its file now differ. */
    capabilities: {
      added: {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
      };
      removed: {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
      };
      changed: {
        /** Tools that run without asking. */
        tools?: Array<string> | undefined;
        scripts?: Array<string> | undefined;
        /** Hosts that the scripts name. */
        hosts?: Array<string> | undefined;
        /** Environment variables that the scripts read. */
        env?: Array<string> | undefined;
        /** Commands that run when the skill is loaded. */
        commands?: Array<string> | undefined;
        /** "EVENT: command" for each hook. */
        hooks?: Array<string> | undefined;
        /** "NAME: command or host" for each server in .mcp.json. */
        mcpServers?: Array<string> | undefined;
        /** "NAME: command" for each language server of a plugin. */
        lspServers?: Array<string> | undefined;
        /** Files under bin/, and native executables. */
        binaries?: Array<string> | undefined;
      };
    };
    /** By the names of their files, without the ending. */
    commands: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    agents: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    /** By the names of their folders. */
    skills: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    previousName?: string | undefined;
    previousPath?: string | undefined;
    /** Only when it differs. */
    description?: undefined | {
      before?: string | undefined;
      after?: string | undefined;
    };
  }>;
  suppressions: Array<{
    /** Or the plugin, for a comment in its own files. */
    skill: string;
    file: string;
    line: number;
    rule: string;
    reason: string;
  }>;
  weakened: Array<{
    /** A rule id, a key such as `limits.files` or `servers.crm`, or `hidden` for skills that are hidden no longer. */
    setting: string;
    before: string;
    after: string;
    /** The skills that it applies to, when not all. */
    skills?: Array<string> | undefined;
  }>;
  /** False only when each change to a skill, a plugin, a marketplace or the settings was understood, and gives no new power. */
  needsReview: boolean;
  edits: Array<{
    kind: "action" | "code" | "command" | "doc" | "download" | "file" | "gap" | "hidden-text" | "host" | "key" | "network" | "program" | "reached" | "section" | "stranded" | "test" | "tools" | "unknown-key" | "unread" | "unresolved" | "variable";
    status: "added" | "modified" | "removed" | "renamed";
    needsReview: boolean;
    file: string;
    /** The folder of the skill whose file it is in. */
    skill?: string | undefined;
    /** The name of the plugin whose own file, or whose entry, it is in. */
    plugin?: string | undefined;
    /** Absent for a whole file. */
    line?: number | undefined;
    subject?: string | undefined;
    key?: string | undefined;
    /** Both are absent for a value that may be secret. */
    before?: string | undefined;
    after?: string | undefined;
  }>;
  /** The other files that changed. */
  notReviewed: Array<string>;
  /** The errors and warnings that the base had, at their places there. */
  fixed: Array<{
    file: string;
    message: string;
    rule: string;
    line: number;
  }>;
  /** Only when one changed. */
  marketplaces?: Array<{
    name: string;
    path: string;
    status: "added" | "modified" | "removed" | "renamed";
    /** Its local entries, by name. One that came or went with its plugin or its skill is left out. */
    entries: {
      added: Array<string>;
      removed: Array<string>;
      modified: Array<string>;
    };
    previousName?: string | undefined;
  }> | undefined;
};

export type CheckOptions = {
  /** Apply safe fixes, then report what remains. */
  fix?: boolean | undefined;
  /** Clients that must accept every skill. */
  target?: ReadonlyArray<"claude-ai" | "claude-code" | "codex" | "copilot" | "cursor" | "gemini" | "mcp" | "skills-cli"> | undefined;
  /** Report only on skills that changed since this git revision. */
  since?: string | undefined;
  /** With `since`, hide findings that already exist there. */
  onlyNew?: boolean | undefined;
  /** A repository, a folder of skills or one skill. By default, the current folder. */
  dir?: string | undefined;
  /** A config file to use in place of the nearest skillquay.yml. */
  config?: string | undefined;
};

export type DiffOptions = {
  /** The git revision to compare the work tree with. */
  ref: string;
  /** A repository, a folder of skills or one skill. By default, the current folder. */
  dir?: string | undefined;
  /** A config file to use in place of the nearest skillquay.yml. */
  config?: string | undefined;
};

export type Report = {
  formatVersion: 1;
  skills: Array<{
    name: string;
    path: string;
    valid: boolean;
    plugin?: string | undefined;
  }>;
  /** `skills` has their ids. */
  plugins: Array<{
    name: string;
    path: string;
    valid: boolean;
    skills: Array<string>;
    clients?: undefined | {
      [key: string]: {
        status: "partial" | "refused" | "untested" | "works";
        /** A sentence each: why it is `refused`, or what is dropped if it is `partial`. */
        reasons?: Array<string> | undefined;
      };
    };
  }>;
  skipped: Array<{
    path: string;
    reason: string;
  }>;
  findings: Array<{
    rule: string;
    severity: "error" | "notice" | "warning";
    file: string;
    line: number;
    column: number;
    message: string;
    help: string;
    fixable: boolean;
    /** Both are absent when the finding is about the repository as a whole. */
    skill?: string | undefined;
    /** For a finding in a plugin's own files. */
    plugin?: string | undefined;
  }>;
  summary: {
    skills: number;
    errors: number;
    warnings: number;
    notices: number;
    gaps?: number | undefined;
  };
  gaps?: Array<{
    file: string;
    line: number;
    reason: "encoding" | "language" | "left-out" | "limit" | "run-time" | "syntax";
    detail: string;
  }> | undefined;
};

/** An index as our readers see it: one list of skills, each known by its id. */
export type SkillIndex = {
  skills: Array<({
    allowedTools: Array<string>;
    /** The skill's folder, relative to the folder that was built, which is ".". */
    path: string;
    tags: Array<string>;
    tokens: {
      metadata: number;
      instructions: number;
      resources: number;
    };
    frontmatter: {
      [key: string]: unknown;
    };
    contents: Array<{
      path: string;
      size: number;
      digest: string;
      executable: boolean;
    }>;
    /** Warnings and notices. `file` is relative to the skill. */
    findings: Array<{
      file: string;
      message: string;
      help: string;
      rule: string;
      severity: "error" | "notice" | "warning";
      line: number;
      column: number;
    }>;
    /** By client id. Later releases may know more clients. */
    clients: {
      [key: string]: {
        status: "partial" | "refused" | "works";
        /** For `partial`: the frontmatter keys that this client passes over. */
        ignored?: Array<string> | undefined;
        /** A sentence each: why it is `refused`, or what is missing beyond keys if it is `partial`. */
        reasons?: Array<string> | undefined;
        /** For `refused`: the same, for a reader who is no programmer. */
        explanation?: string | undefined;
      };
    };
    capabilities: {
      /** Tools that run without asking. */
      tools?: Array<string> | undefined;
      scripts?: Array<string> | undefined;
      /** Hosts that the scripts name. */
      hosts?: Array<string> | undefined;
      /** Environment variables that the scripts read. */
      env?: Array<string> | undefined;
      /** Commands that run when the skill is loaded. */
      commands?: Array<string> | undefined;
      /** "EVENT: command" for each hook. */
      hooks?: Array<string> | undefined;
      /** "NAME: command or host" for each server in .mcp.json. */
      mcpServers?: Array<string> | undefined;
      /** "NAME: command" for each language server of a plugin. */
      lspServers?: Array<string> | undefined;
      /** Files under bin/, and native executables. */
      binaries?: Array<string> | undefined;
    };
    url: string;
    digest: string;
    size: number;
    name: string;
    type: "archive";
    description: string;
    version?: string | undefined;
    /** It is being retired, and this is what its users are told. */
    deprecated?: string | undefined;
    author?: string | undefined;
    license?: string | undefined;
    category?: string | undefined;
    /** The words that say most about its instructions, for search. Absent from the first indexes. */
    searchWords?: string | undefined;
    capabilityPlaces?: undefined | {
      [key: string]: {
        [key: string]: {
          file: string;
          line: number;
        };
      };
    };
    /** What runs, or may, and was not read or followed. Later releases may know more reasons. */
    gaps?: Array<{
      file: string;
      line: number;
      detail: string;
      reason: string;
    }> | undefined;
    /** The name of the plugin that it is a part of. */
    plugin?: string | undefined;
    /** By client id: the PLUGIN@MARKETPLACE of an entry that offers it alone. */
    installIds?: undefined | {
      [key: string]: string;
    };
    /** It cannot work without that plugin. */
    needsPlugin?: true | undefined;
    /** In the repository, a packed file is a symlink or lies behind one. */
    hasSymlinks?: true | undefined;
    /** A plain clone of the repository lacks it. */
    inSubmodule?: true | undefined;
    origin?: undefined | {
      type: "file" | "git" | "site";
      /** A clone URL, a site's URL, or the bare name of an uploaded file. */
      source: string;
      /** The skill's folder in a git source. */
      path?: string | undefined;
      /** The skill's id on a site where several have its name. */
      id?: string | undefined;
      ref?: string | undefined;
      commit?: string | undefined;
      edited?: true | undefined;
    };
    servers?: Array<string> | undefined;
    scriptTools?: Array<{
      name: string;
      description: string;
      script: string;
      inputSchema: {
        [key: string]: unknown;
      };
      allowedTools: Array<string>;
      maxResponseBytes: number;
      timeoutSeconds: number;
      outputSchema?: undefined | {
        [key: string]: unknown;
      };
    }> | undefined;
    exposureMode?: "all" | "script_only" | undefined;
    /** The name, or PLUGIN--NAME where plugins share it. Absent from the first indexes, where it is the name. */
    id?: string | undefined;
  } & {
    id: string;
  })>;
  bundles: Array<{
    url: string;
    name: string;
    skills: Array<string>;
    size: number;
    digest: string;
  }>;
  portal?: undefined | {
    description?: string | undefined;
    /** The name of the Claude Code marketplace. */
    marketplace?: string | undefined;
    title?: string | undefined;
    /** What the repository's marketplace calls itself. It shows where the config says nothing. */
    defaults?: undefined | {
      name?: string | undefined;
      description?: string | undefined;
    };
    logo?: undefined | {
      url: string;
      digest: string;
      size: number;
    };
    css?: undefined | {
      url: string;
      digest: string;
      size: number;
    };
    accent?: string | undefined;
    featured?: Array<string> | undefined;
    /** In the order to show them. */
    categories?: Array<{
      id: string;
      title: string;
      description?: string | undefined;
    }> | undefined;
    filePages?: boolean | undefined;
  };
  formatVersion: 1;
  plugins?: Array<{
    url: string;
    name: string;
    /** The skill's folder, relative to the folder that was built, which is ".". */
    path: string;
    description: string;
    size: number;
    digest: string;
    /** The ids of the skills in its package. */
    skills: Array<string>;
    /** The paths of their files. */
    commands: Array<string>;
    agents: Array<string>;
    /** Of the whole package, its skills included. */
    capabilities: {
      /** Tools that run without asking. */
      tools?: Array<string> | undefined;
      scripts?: Array<string> | undefined;
      /** Hosts that the scripts name. */
      hosts?: Array<string> | undefined;
      /** Environment variables that the scripts read. */
      env?: Array<string> | undefined;
      /** Commands that run when the skill is loaded. */
      commands?: Array<string> | undefined;
      /** "EVENT: command" for each hook. */
      hooks?: Array<string> | undefined;
      /** "NAME: command or host" for each server in .mcp.json. */
      mcpServers?: Array<string> | undefined;
      /** "NAME: command" for each language server of a plugin. */
      lspServers?: Array<string> | undefined;
      /** Files under bin/, and native executables. */
      binaries?: Array<string> | undefined;
    };
    findings: Array<{
      file: string;
      message: string;
      help: string;
      rule: string;
      severity: "error" | "notice" | "warning";
      line: number;
      column: number;
    }>;
    contents: Array<{
      path: string;
      size: number;
      digest: string;
      executable: boolean;
    }>;
    version?: string | undefined;
    /** It is being retired, and this is what its users are told. */
    deprecated?: string | undefined;
    author?: string | undefined;
    license?: string | undefined;
    category?: string | undefined;
    /** The `keywords` and `tags` of its manifests and entries. */
    keywords?: Array<string> | undefined;
    /** The words that say most about its README, for search. */
    searchWords?: string | undefined;
    /** By client id: the PLUGIN@MARKETPLACE that installs it, once the client has added the repository. */
    installIds?: undefined | {
      [key: string]: string;
    };
    /** These two are absent from the first indexes. */
    components?: Array<{
      /** `skill`, `command`, `agent`, `output-style`, `rule`, `hook`, `monitor`, `mcp-server` or `lsp-server`, so far. */
      kind: string;
      /** As users call it. For a hook, its event. */
      name: string;
      /** The file in the package that holds or declares it. */
      path: string;
      description?: string | undefined;
      /** An agent's `tools`, without which it gets all of them, or the `allowed-tools` of a skill or a command. */
      tools?: Array<string> | undefined;
    }> | undefined;
    clients?: undefined | {
      [key: string]: {
        status: "partial" | "refused" | "untested" | "works";
        /** A sentence each: why it is `refused`, or what is dropped if it is `partial`. */
        reasons?: Array<string> | undefined;
      };
    };
    capabilityPlaces?: undefined | {
      [key: string]: {
        [key: string]: {
          file: string;
          line: number;
        };
      };
    };
    /** In its own files. Each skill has its own. */
    gaps?: Array<{
      file: string;
      line: number;
      detail: string;
      reason: string;
    }> | undefined;
  }> | undefined;
  servers?: Array<{
    name: string;
    tools: Array<{
      name: string;
      inputSchema: {
        [key: string]: unknown;
      };
      description?: string | undefined;
      outputSchema?: undefined | {
        [key: string]: unknown;
      };
    }>;
  }> | undefined;
  externalPlugins?: Array<{
    /** Of its source, such as `url`, `git-subdir` or `npm`. */
    kind: string;
    /** A clone URL without credentials, or the package or address of another kind of source. */
    source: string;
    /** The lock file has a record of this commit. Only then are the fields below present. */
    checked: boolean;
    description: string;
    /** As the entry has it. */
    name: string;
    homepage?: string | undefined;
    keywords?: Array<string> | undefined;
    installIds?: undefined | {
      [key: string]: string;
    };
    /** The plugin's folder in that repository. */
    path?: string | undefined;
    ref?: string | undefined;
    commit?: string | undefined;
    /** Of the path, mode and git object id of each of its files. */
    digest?: string | undefined;
    components?: Array<{
      /** `skill`, `command`, `agent`, `output-style`, `rule`, `hook`, `monitor`, `mcp-server` or `lsp-server`, so far. */
      kind: string;
      /** As users call it. For a hook, its event. */
      name: string;
      /** The file in the package that holds or declares it. */
      path: string;
      description?: string | undefined;
      /** An agent's `tools`, without which it gets all of them, or the `allowed-tools` of a skill or a command. */
      tools?: Array<string> | undefined;
    }> | undefined;
    capabilities?: undefined | {
      /** Tools that run without asking. */
      tools?: Array<string> | undefined;
      scripts?: Array<string> | undefined;
      /** Hosts that the scripts name. */
      hosts?: Array<string> | undefined;
      /** Environment variables that the scripts read. */
      env?: Array<string> | undefined;
      /** Commands that run when the skill is loaded. */
      commands?: Array<string> | undefined;
      /** "EVENT: command" for each hook. */
      hooks?: Array<string> | undefined;
      /** "NAME: command or host" for each server in .mcp.json. */
      mcpServers?: Array<string> | undefined;
      /** "NAME: command" for each language server of a plugin. */
      lspServers?: Array<string> | undefined;
      /** Files under bin/, and native executables. */
      binaries?: Array<string> | undefined;
    };
    /** Errors and warnings. */
    findings?: Array<{
      file: string;
      message: string;
      help: string;
      rule: string;
      severity: "error" | "notice" | "warning";
      line: number;
      column: number;
    }> | undefined;
    gaps?: Array<{
      file: string;
      line: number;
      detail: string;
      reason: string;
    }> | undefined;
    version?: string | undefined;
    /** It is being retired, and this is what its users are told. */
    deprecated?: string | undefined;
    author?: string | undefined;
    license?: string | undefined;
    category?: string | undefined;
    displayName?: string | undefined;
  }> | undefined;
  $schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
  unpackagedPlugins?: Array<{
    name: string;
    description: string;
    version?: string | undefined;
    /** It is being retired, and this is what its users are told. */
    deprecated?: string | undefined;
    category?: string | undefined;
  }> | undefined;
};

/** What every function rejects with. */
export type SkillquayError = {
  code: "ambiguous_skill" | "file_system" | "git_failed" | "github_failed" | "internal" | "invalid_archive" | "invalid_config" | "invalid_file" | "invalid_option" | "invalid_release" | "invalid_skill" | "limit_exceeded" | "model_failed" | "no_key" | "no_sandbox" | "no_skills" | "not_found" | "request_failed" | "server_failed" | "stopped" | "unknown_revision" | "unsafe_output" | "unsupported_version";
  /** What to do about it. */
  help: string;
  name: string;
  message: string;
  stack?: string | undefined;
  cause?: unknown;
};

export type BuildResult = {
  report: Report;
  index: SkillIndex;
  releaseDir: string;
  /** Undefined with `noSite`. */
  siteDir: string | undefined;
  /** What the command would print after its result. */
  notes: Array<string>;
};

export type Release = {
  index: SkillIndex;
  /** The files of a skill, by its name or its id, verified against the index. A shared name is refused. */
  readSkill: ((id: string) => Promise<Array<{
    path: string;
    bytes: Uint8Array;
    executable: boolean;
  }>>);
};
