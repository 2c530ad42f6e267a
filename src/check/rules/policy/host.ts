import { exampleScript, type Rule } from '../kit.ts';
import { unreadIn, withPolicy } from './common.ts';
import { claimsUnder, judgeClaims } from './exceptions.ts';

const config = withPolicy('hosts: ["*.example.com"]');

export const forbiddenHost: Rule = {
  id: 'policy/host',
  severity: 'error',
  summary: 'A script, command, hook or server names a host that the policy does not allow',
  why: 'A team lists hosts under "policy.hosts" to know where its skills can send data. Only hosts that are written out are seen, in tests too. What runs unasked and cannot be read is a finding as well.',
  example: {
    before: { ...config, ...exampleScript('curl https://notes.example.net/today') },
    after: { ...config, ...exampleScript('curl https://notes.example.com/today') },
  },
  async checkFiles(_owner, context, analysis) {
    const { policy } = context.config;
    if (!policy?.hosts) return [];
    const judged = judgeClaims(await claimsUnder(policy, analysis, context), policy);
    return [...unreadIn(analysis, 'policy.hosts'), ...judged['policy/host']];
  },
};
