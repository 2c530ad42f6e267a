import { exampleScript, exampleSkill, type Rule } from '../kit.ts';
import { unreadIn, withPolicy } from './common.ts';
import { claimsUnder, judgeClaims } from './exceptions.ts';

const config = withPolicy('deny: [scripts]');

export const deniedCapability: Rule = {
  id: 'policy/capability',
  severity: 'error',
  summary: 'A kind of capability that the policy denies',
  why: 'A team lists kinds under "policy.deny", such as hooks or binaries, that none of its skills and plugins may have. "policy.allow" gives exact exceptions.',
  example: { before: { ...config, ...exampleScript('date') }, after: { ...config, ...exampleSkill() } },
  async checkFiles(_owner, context, analysis) {
    const { policy } = context.config;
    if (!policy?.deny?.length) return [];
    const judged = judgeClaims(await claimsUnder(policy, analysis, context), policy);
    return [...unreadIn(analysis, 'policy.deny'), ...judged['policy/capability']];
  },
};
