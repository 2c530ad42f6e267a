import path from 'node:path';
import { writeFileAtomically } from '../base/atomic-write.ts';
import { CONFIG_FILE } from '../base/constants.ts';
import { message, option, UserError } from '../base/errors.ts';
import { pathExists } from '../base/leftovers.ts';
import { join, relativeTo } from '../base/paths.ts';
import { checkRepository, type OnProgress } from '../check/check-repository.ts';
import { recordOf } from '../check/records.ts';
import { externalPluginsOf } from '../plugin/external.ts';
import { openRepository } from '../repo/repository.ts';
import { faultInReference, ownReference, withVersion } from '../setup/action-reference.ts';
import {
  type Advice,
  BUMP_SETTING,
  neededSettings,
  otherForgeAdvice,
  pinStep,
  remarksOn,
  stepsAfter,
} from '../setup/advice.ts';
import { packageAdvice } from '../setup/package-advice.ts';
import { survey } from '../setup/survey.ts';
import {
  REFRESH_FILE,
  renderRefreshWorkflow,
  renderWorkflow,
  WORKFLOW_FILE,
  type WorkflowPlan,
} from '../setup/workflow.ts';
import { isSemver } from '../versions/semver.ts';

export interface InitOptions {
  dir: string;
  /** The action, as OWNER/skillquay@REF. By default, where this copy came from. */
  uses: string | undefined;
  /** Asks the user for it, if neither says. */
  askForAction(): Promise<string>;
  /** Write the job for pull requests alone. */
  only?: 'check' | undefined;
  /** Leave raising versions to authors. */
  noBump?: boolean | undefined;
  onProgress?: OnProgress;
}

/** Files are absolute. */
export interface InitResult {
  written: string[];
  /** The workflow that was there already. Nothing is written then. */
  kept?: string;
  remarks: Advice[];
  steps: Advice[];
}

export async function init({ dir, uses, only, noBump, askForAction, onProgress }: InitOptions): Promise<InitResult> {
  const fault = uses && faultInReference(uses);
  if (fault) throw new UserError('invalid_option', message`${option('uses')} cannot be "${uses}"`, fault);
  const repository = await openRepository(dir);
  const report = await checkRepository(repository, { onProgress });
  const { tree, config, configPath, configFolder } = repository;
  const absolute = (file: string) => path.join(tree.root, file);
  const found = survey(tree);
  if (found.otherForge) {
    const reference = uses ? withVersion(uses) : ownReference();
    const folder = /^[\w./-]*$/.test(tree.folder) ? tree.folder : `'${tree.folder.replaceAll("'", "'\\''")}'`;
    return { written: [], remarks: [otherForgeAdvice(found.otherForge, reference, folder ? [folder] : [])], steps: [] };
  }
  refuseExpression('branch', found.branch);
  const kept = pathExists(absolute(WORKFLOW_FILE)) ? WORKFLOW_FILE : found.setUpIn;
  if (kept) return { written: [], kept: absolute(kept), remarks: [], steps: [] };
  refuseExpression('folder', tree.folder);

  const release = !only && !found.releaser;
  const hasVersions = repository.plugins.some(
    ({ version }, at) => version && isSemver(version) && !report.plugins[at]?.hidden,
  );
  const plan: WorkflowPlan = {
    uses: withVersion(uses ?? ownReference() ?? (await askForAction())),
    path: tree.folder,
    branch: found.branch,
    lenient: report.summary.errors > 0,
    onlyCheck: only === 'check',
    release,
    bump: release && hasVersions && !noBump && config.versions?.auto !== false,
    pages: !only && !found.pages && !found.enterpriseServer,
    enterpriseServer: found.enterpriseServer !== undefined,
    seed: path.basename(tree.root),
  };
  const published = report.skills
    .filter(({ hidden }) => !hidden)
    .map(({ name, path: folder }) => ({ name, path: relativeTo(configFolder, join(tree.folder, folder)) }));
  const settings = [
    ...(only ? [] : neededSettings(published, config.release?.skills !== false)),
    ...(plan.bump && !config.versions?.auto ? [BUMP_SETTING] : []),
  ];
  const files = new Map<string, string>();
  if (settings.length > 0 && configPath === undefined) {
    files.set(join(configFolder, CONFIG_FILE), `${settings.flatMap(({ lines }) => lines).join('\n')}\n`);
  }
  if (plan.pages && !pathExists(absolute(REFRESH_FILE))) files.set(REFRESH_FILE, renderRefreshWorkflow(plan));
  // Last, since a run that finds the workflow writes nothing.
  files.set(WORKFLOW_FILE, renderWorkflow(plan));
  for (const [file, text] of files) writeFileAtomically(absolute(file), text);

  const unchecked = externalPluginsOf(repository.marketplaces).filter(
    (each) => !each.unpinnable && !recordOf(each, repository.lock),
  );
  const lead = (lines: string[]) =>
    configPath === undefined
      ? `${CONFIG_FILE} has the ${lines.length > 1 ? 'lines' : 'line'} below.`
      : `Consider this for your ${configPath}.`;
  return {
    written: [...files.keys()].map(absolute),
    remarks: [
      ...settings.map(({ why, lines }) => ({ text: `${lead(lines)} ${why}`, lines })),
      ...(only ? [] : await packageAdvice(repository, report)),
      ...remarksOn(report, plan),
    ],
    steps: [...stepsAfter(found, plan), ...(unchecked.length > 0 ? [pinStep(unchecked.length)] : [])],
  };
}

function refuseExpression(kind: 'folder' | 'branch', name: string): void {
  if (!name.includes('${{')) return;
  const problem = `In a workflow, GitHub would evaluate a part of the ${kind} name "${name}" as an expression`;
  throw new UserError('invalid_option', problem, `Rename the ${kind}, so that it has no "\${{".`);
}
