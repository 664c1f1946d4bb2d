import { join, relative } from 'node:path';
import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import { receipt } from '../../../operations/results';
import { defineVerb } from '../../../operations/verb';
import type { WorkBoard } from '../board';
import { planCompaction, verifyCompaction } from '../compaction/compact';
import { gitPast } from '../compaction/git-past';
import { judgeAllItems, judgeCoveredItems, reissue } from '../compaction/rescue';
import { republish, unpublishedItems } from '../compaction/snapshots';
import { uncommittedIn } from '../compaction/uncommitted';
import { donePath, FOLDER, historyFolder, todoPath } from '../layout';
import { NOT_UTF8 } from '../log/log-file';
import { harmlessEdit, recoding } from '../rules/unreadable-lines';
import { scaffold } from '../scaffold';
import { describeEvent } from '../story';
import { gitCommit, readBoard, writeBoard } from './writing';

export const compact = defineVerb({
  name: 'worklog.compact',
  summary: 'Fold the events into snapshots, and move them to .work/history',
  writes: true,
  action: { title: 'Compact Log', target: 'board', erases: true },
  input: (s) =>
    s.object({
      commit: s.flag('Commit the result, and nothing else'),
      force: s.flag('Even with uncommitted changes, or events that merge-rescue would re-issue'),
    }),
  async run({ commit, force }, session) {
    const location = session.location();
    const { plan } = await session.write(
      location,
      (draft) => {
        const board = draft.board as WorkBoard;
        const compaction = planCompaction(board);
        if (force || compaction.changes.length === 0) return { ...compaction, before: board.log };
        if (uncommittedIn(board) === 'work')
          throw conflict(
            'The logs have uncommitted changes. Commit them first, so that the compaction has a commit to itself.',
          );
        if (judgeCoveredItems(board).some(({ lost }) => lost.length > 0))
          throw conflict(
            'A snapshot hides events that it never saw. Run "plainboard worklog merge-rescue" first.',
          );
        return { ...compaction, before: board.log };
      },
      {
        check(after, { before, changes }) {
          if (changes.length > 0) verifyCompaction(before, (after as WorkBoard).log);
        },
      },
    );
    const { through, snapshots, moved, history } = plan;
    const subject = `chore(worklog): compact through ${through}`;
    const files = [todoPath(location.path), donePath(location.path), historyFolder(location.path)];
    // An interrupted run may have done all but this.
    const isDue = commit && (history !== undefined || uncommittedIn(readBoard(session)) === 'compaction');
    const saved = isDue ? gitCommit(session, location, files, subject) : undefined;
    const advice =
      history && !commit && !session.dryRun
        ? [`Commit .work, new history file included, as "${subject}".`]
        : [];
    const message = history
      ? `${session.dryRun ? 'This writes' : 'Wrote'} ${plural(snapshots, 'snapshot')} and ${session.dryRun ? 'moves' : 'moved'} ${plural(moved, 'line')} to .work/history.`
      : `The log is already compact${saved?.committed ? ', and is now committed' : ''}.`;
    const result = {
      message,
      through: through || null,
      snapshots,
      moved,
      history,
      committed: saved?.committed ?? false,
    };
    return { ...result, ...receipt(session, location, saved?.notes ?? advice) };
  },
});

export const mergeRescue = defineVerb({
  name: 'worklog.mergeRescue',
  summary: 'Re-issue the work that a merge hid under a snapshot',
  writes: true,
  action: { title: 'Rescue Merged Events', target: 'board' },
  input: (s) => s.object({}),
  async run(_input, session) {
    const rescued = await writeBoard(session, (board) => {
      const past = gitPast(board.host, board.location.path);
      const verdicts = past ? judgeAllItems(board, past) : judgeCoveredItems(board);
      const lost = verdicts.flatMap((verdict) => verdict.lost.map(({ event }) => event));
      const unsure = verdicts.filter(({ isUnsure }) => isUnsure).length;
      const notes = [
        ...lost.map((event) => `${event.item}: ${describeEvent(board, event)}`),
        ...(unsure > 0
          ? [`Without the whole git history, ${plural(unsure, 'item')} cannot be checked.`]
          : []),
      ];
      return { changes: reissue(board, verdicts), message: '', notes, events: lost.map(({ ev }) => ev) };
    });
    const recovered = await writeBoard(session, (board) => {
      const items = unpublishedItems(board);
      return { changes: republish(board, items), message: '', items: items.map(({ id }) => id) };
    });
    const { events, notes } = rescued;
    const message =
      events.length + recovered.items.length === 0
        ? 'Found nothing to rescue.'
        : `Re-issued ${plural(events.length, 'event')} from git, and ${plural(recovered.items.length, 'item')} from .work/history.`;
    return { ...recovered, events, notes, message };
  },
});

export const mend = defineVerb({
  name: 'worklog.mend',
  summary:
    'Split fused lines, remove merge markers and convert Latin-1 lines; lines that hold no whole event stay',
  writes: true,
  input: (s) => s.object({}),
  async run(_input, session) {
    const { converted } = await writeBoard(session, ({ log }) => {
      const fixes = log.files.flatMap((file) => recoding(file) ?? []);
      const converted = log.files.flatMap(({ bad }) => bad).filter(({ reason }) => reason === NOT_UTF8);
      return { changes: fixes.flatMap(({ changes }) => changes), converted, message: '' };
    });
    return writeBoard(session, ({ log }) => {
      // A dry run leaves a log as it was, and so cannot go on to its other lines.
      const steps = log.files
        .filter((file) => !recoding(file))
        .map((file) => ({
          file: file.path,
          edits: file.bad.flatMap((line) => harmlessEdit(file, line) ?? []),
        }));
      const mended = steps.reduce((sum, { edits }) => sum + edits.length, converted.length);
      const changes = steps.flatMap((step): Change[] =>
        step.edits.length > 0 ? [{ kind: 'edit', ...step, keepsAppends: true }] : [],
      );
      const notes = converted.map(
        ({ file, line }) => `${file}:${line}: read as Latin-1 (Windows-1252); check its accents`,
      );
      return { changes, mended, notes, message: `Mended ${plural(mended, 'line')}.` };
    });
  },
});

export const completeLayout = defineVerb({
  name: 'worklog.init',
  summary: 'Create a worklog, or add whatever its layout lacks',
  writes: true,
  input: (s) => s.object({ name: s.optional(s.text("The project's name")) }),
  async run({ name }, session) {
    const { host } = session;
    const known = session.boards().find(({ format }) => format === 'worklog');
    const location = known ?? { format: 'worklog', path: join(host.cwd, FOLDER), root: host.cwd };
    const { changes } = await session.commit({
      location,
      plan: () =>
        known
          ? { changes: scaffold(host.files, known.path, name) }
          : session.format('worklog').create(host.cwd, { name }, host),
    });
    const written = changes.map(({ file }) => relative(location.root, file));
    const message = written.length > 0 ? `Wrote ${written.join(', ')}.` : 'The layout is complete.';
    return { message, ...receipt(session, location) };
  },
});
