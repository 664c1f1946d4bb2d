import { relative, resolve } from 'node:path';
import { checkoutAt } from '../../core/files/checkout';
import { hostAfter } from '../../core/files/overlay';
import { isWithin } from '../../core/files/paths';
import { joinPlans } from '../../core/model/change';
import { conflict, usage } from '../../core/model/errors';
import { MAX_TASKS } from '../../core/model/limits';
import { receipt } from '../../operations/results';
import { defineVerb } from '../../operations/verb';
import { Annex } from './annex';
import { findSource, fromText, importableIn } from './find-source';
import { Fitting } from './fit';

export const convert = defineVerb({
  name: 'convert',
  summary: 'Copy a board into another format, or import a checklist, a Backlog.md project or GitHub issues',
  writes: true,
  input: (s) =>
    s.object({
      to: s.text('The format of the new board'),
      folder: s.text('The project folder to write it in'),
      from: s.optional(s.text('The board, file or folder to read, instead of the one in reach')),
      text: s.optional(s.text('A checklist or a list of issues, instead of a file')),
      name: s.optional(s.text('Its name, where the format has one')),
      shared: s.flag('Make a board to commit, where the format also has a private form'),
    }),
  async run({ to, folder: typed, from, text, ...options }, session) {
    const { host } = session;
    const format = session.format(to);
    const receiver = (await format.teamwork?.())?.receiver;
    if (!receiver) throw usage(`A ${to} board cannot be made by conversion.`);
    const source = text === undefined ? await findSource(session, from) : fromText('standard input', text);
    if (source.kind === to) throw usage(`${source.path} is a ${to} board already.`);
    if (source.tasks.length > MAX_TASKS)
      throw conflict(`${source.path} has more than ${MAX_TASKS} tasks, which is the limit.`);

    const folder = host.files.realPath(resolve(host.cwd, typed));
    if (isWithin(folder, source.path)) throw usage(`${folder} is inside the source, which is never changed.`);
    const created = format.create(folder, options, host);
    const { location } = created;
    if (!isWithin(location.path, folder) && !checkoutAt(host.files, folder))
      throw usage(`A ${to} board for ${folder} would be kept in ${location.root}. Name that folder instead.`);

    const between = hostAfter(host, created.changes);
    const empty = format.read(location, between);
    const annex = new Annex(source, location.root, host.files);
    const fitting = new Fitting(source.tasks, receiver, empty, between, annex);
    const filled = receiver.write(fitting.arrivals, empty, session.actor(location), between);
    const plan = joinPlans([created, { changes: [], notes: fitting.notes }, filled, annex.plan()]);
    const { tasks, loadError } = format.read(location, hostAfter(host, plan.changes));
    if (tasks.length !== source.tasks.length) {
      const cause = loadError?.message ?? `${tasks.length} tasks would be read, not ${source.tasks.length}.`;
      throw conflict(`Nothing was written: ${cause}`);
    }
    const changes = plan.changes.map((change) =>
      change.kind === 'create' ? { ...change, inBulk: !created.changes.includes(change) } : change,
    );
    await session.commit({ location, plan: () => ({ changes }) });
    return {
      count: tasks.length,
      source: { kind: source.kind, path: source.path },
      ...receipt(session, location),
      notes: [...source.notes, ...(plan.notes ?? [])],
      tasks: session.dryRun
        ? tasks.map(({ title, status, phase, labels }) => ({
            title,
            status,
            group: [phase ?? [], labels].flat().join(', '),
          }))
        : undefined,
    };
  },
});

export const importable = defineVerb({
  name: 'importable',
  summary: 'List what a folder has that could become a board, and the format to begin with',
  writes: false,
  input: (s) => s.object({}),
  async run(_input, session) {
    const { formats, host } = session;
    const teamwork = await Promise.all(formats.map(async (format) => format.teamwork?.()));
    return {
      recommended: formats[teamwork.findIndex((own) => own?.receiver.isRecommended)]?.name,
      sources: importableIn(session, host.cwd).map(({ kind, path, tasks }) => ({
        kind,
        path,
        name: relative(host.cwd, path),
        count: tasks.length,
      })),
    };
  },
});
