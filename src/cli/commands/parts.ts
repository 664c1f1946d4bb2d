import type { Command, Flag } from '../../operations/command';

type About = Pick<Command, 'name' | 'summary' | 'writes'>;

/** What a command has in common with its verb. */
export const about = ({ name, summary, writes }: About): About => ({ name, summary, writes });

export const PHASE: Flag = ['--phase <name>', 'only this phase'];
export const FILTER: Flag = [
  '--filter <query>',
  'only tasks that match, such as "state:ready label:api text"',
];
