import { posix } from 'node:path';
import { isMessage } from '../../../analysis/programs/program.ts';
import { isGlob } from '../../../plugin/plugin.ts';
import type { Rule } from './kit.ts';

const FILES = {
  '.claude-plugin/plugin.json': '{ "name": "office" }\n',
  'commands/rates.md': '---\ndescription: Shows the rates.\n---\n\nShow the rates.\n',
  'data/rates.csv': 'EUR,1\n',
};

export const packageInclude: Rule = {
  id: 'plugin/package-include',
  severity: 'warning',
  local: true,
  summary: 'The package of a plugin at the root may lack a file',
  why: 'Such a package holds only the files that the plugin is seen to use, and those under "package.include". A path there that leads nowhere is a warning. Without that key, a path that is made at run time, or that a hook only prints, is a notice.',
  example: {
    before: { ...FILES, 'skillquay.yml': 'package: { include: [date] }\n' },
    after: { ...FILES, 'skillquay.yml': 'package: { include: [data] }\n' },
  },
  *checkPlugin({ extent, path: folder, files, skills }, { config, kindAt }, { gaps, code }) {
    if (extent !== 'components') return;
    const include = config.package?.include;
    for (const path of include ?? []) {
      if (isGlob(path) || kindAt(posix.join(folder, path))) continue;
      yield {
        subject: path,
        message: `"package.include" lists ${path}, which does not exist or is ignored by git`,
        help: "Correct it in skillquay.yml. It starts at the plugin's folder.",
      };
    }
    const made = gaps.find(({ reason, detail }) => reason === 'run-time' && detail.includes('a path'));
    const isPacked = (path: string) =>
      files.some((each) => each.path === path) || skills.some((skill) => path.startsWith(`${skill.folder}/`));
    const [printed] = code.flatMap(({ file, reach, program }) =>
      (reach === 'unasked' ? program.commands.filter(isMessage) : []).flatMap(({ value, offset }) => {
        const path = /^.*PLUGIN_ROOT\}?\/([\w./-]*\w)/s.exec(value)?.[1];
        return path && !isPacked(path) && kindAt(posix.join(folder, path)) === 'file' ? { file, offset } : [];
      }),
    );
    const place = made ?? printed;
    if (!place || include) return;
    yield {
      file: place.file,
      offset: place.offset,
      atMost: 'notice',
      message: `This path is ${made ? 'made at run time' : 'only printed'}, so the package may lack the file that it means`,
      help: 'List its folder in skillquay.yml, as "package: { include: [FOLDER] }". If nothing is missing, write "include: []".',
    };
  },
};
