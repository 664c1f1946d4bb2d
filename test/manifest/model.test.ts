import assert from 'node:assert/strict';
import fc from 'fast-check';
import { BoardError } from '../../src/core/model/errors';
import { formats } from '../../src/formats/registry';
import { allVerbs, runVerb } from '../../src/operations/catalogue';
import { Session } from '../../src/operations/session';
import { DiskStore } from '../../src/store/disk-store';
import { ARCHIVE, Board, entry, flips, line, STATUS_LOG } from './support/board';

const STATUSES = ['backlog', 'todo', 'doing', 'done', 'forbidden'];
const BODIES = [
  '',
  'do: it\nx-team: red\n',
  '\nProse.  \n',
  '```\n## T99 [done] no\ncompleted: no\n```\n',
  'fork:\n  - a\n  - b\n',
];
const VERBS = [
  'status',
  'status',
  'status',
  'oldFlip',
  'note',
  'set',
  'add',
  'reorder',
  'rename',
  'drop',
  'remove',
  'reconcile',
  'archive',
];

const start = fc.record({
  tasks: fc.array(fc.tuple(fc.constantFrom(...STATUSES), fc.constantFrom(...BODIES)), {
    minLength: 2,
    maxLength: 5,
  }),
  eol: fc.constantFrom('\n', '\r\n'),
  endsInNewline: fc.boolean(),
});
const steps = fc.array(
  fc.record({
    verb: fc.constantFrom(...VERBS),
    one: fc.nat(9),
    other: fc.nat(9),
    status: fc.constantFrom(...STATUSES),
  }),
  { minLength: 6, maxLength: 14 },
);

/** The preamble and each block, without the blank lines after it. The fixtures' one fenced header is T99. */
const blocksOf = (text) =>
  new Map(
    text
      .split(/^(?=## (?!T99))/m)
      .map((block) => [/^## (\S+)/.exec(block)?.[1] ?? 'preamble', block.replace(/(\r?\n)+$/, '')]),
  );

/** What a board should be: its tasks in order with their statuses, those archived, and those with pending flips. */
class Model {
  archived = [];
  pending = new Set();
  count = 10;

  constructor(public live) {}

  /** The verb to run and its input, the blocks that it may change, and its effect. No effect means a refusal. */
  step({ verb, one, other, status }) {
    const [task, anchor] = [one, other].map((index) => this.live[index % this.live.length]);
    const fresh = `T${this.count++}`;
    const without = (...gone) => (this.live = this.live.filter((each) => !gone.includes(each)));
    const done = this.live.filter((each) => each.status === 'done');
    const archive = (tasks) => (this.archived.push(...tasks.map(({ id }) => id)), without(...tasks));
    const when = (isAllowed, effect = () => undefined) => (isAllowed ? effect : undefined);
    if (verb === 'reconcile')
      return ['manifest.reconcile', {}, [...this.pending], () => this.pending.clear()];
    if (verb === 'archive')
      return ['manifest.archive', {}, [...this.pending], () => (archive(done), this.pending.clear())];
    if (verb === 'add' || !task)
      return [
        'add',
        { title: `Task ${fresh}`, id: fresh },
        [],
        () => this.live.push({ id: fresh, status: 'todo' }),
      ];

    const { id } = task;
    const isOpen = task.status !== 'done' && task.status !== 'forbidden';
    const mayFlip = task.status !== 'forbidden' || status === 'todo' || status === 'forbidden';
    const flip = when(mayFlip, () => ((task.status = status), this.pending.add(id)));
    const move = () => task !== anchor && without(task).splice(this.live.indexOf(anchor), 0, task);
    return {
      status: ['status', { id, status, evidence: status === 'done' ? 'seen' : undefined }, [], flip],
      oldFlip: mayFlip ? ['oldFlip', { id, status }, [], flip] : ['status', { id, status }, [], undefined],
      note: ['note', { id, text: '## T98 [done] $&' }, [id], when(task.status !== 'forbidden')],
      set: ['set', { id, fields: { effort: 'L' } }, [id], when(isOpen)],
      reorder: ['reorder', { id, before: anchor.id }, [], move],
      rename: ['rename', { id, to: fresh }, [], when(!this.pending.has(id), () => (task.id = fresh))],
      drop: ['manifest.drop', { id }, [], when(isOpen, () => without(task))],
      remove: ['remove', { id }, [], when(task.status === 'done', () => archive([task]))],
    }[verb];
  }
}

describe('manifest: random sequences of verbs', () => {
  it('never change a status by reconciling, lose or double a task, or touch another block', async () => {
    const play = async ({ tasks, eol, endsInNewline }, sequence) => {
      const written = [
        '# Tasks: shed\n',
        ...tasks.map(([status, body], index) => `## T${index} [${status}] Task ${index}\n${body}`),
      ].join('\n');
      const board = new Board((endsInNewline ? written : written.replace(/\n$/, '')).replaceAll('\n', eol), {
        [STATUS_LOG]: '',
      });
      const model = new Model(tasks.map(([status], index) => ({ id: `T${index}`, status })));
      const archiveText = () => (board.exists(ARCHIVE) ? board.read(ARCHIVE) : '');

      for (const [turn, step] of sequence.entries()) {
        const [verb, input, touched, effect] = model.step(step);
        const [before, oldArchive] = [blocksOf(board.text), archiveText()];
        // Another tool's flip, in the old log, from a clock that is ahead of every flip so far.
        const oldFlip = line(2_000_000_000 + turn * 100, input.id, input.status);
        if (verb === 'oldFlip') board.write({ [STATUS_LOG]: board.read(STATUS_LOG) + oldFlip });
        else if (effect) await board.run(verb, input);
        else await board.refuses(BoardError, verb, input);
        effect?.();

        const { tasks: live } = board.model;
        assert.deepEqual(
          live.map(({ id, status }) => ({ id, status })),
          model.live,
        );
        assert.deepEqual(archiveText().match(/(?<=^## )(?!T99)\S+/gm) ?? [], model.archived);
        assert.ok(archiveText().startsWith(oldArchive));
        assert.doesNotMatch(board.text + archiveText(), eol === '\n' ? /\r/ : /(?<!\r)\n/);
        for (const [id, text] of blocksOf(board.text))
          if (before.has(id) && !touched.includes(id) && (id !== 'preamble' || live.length > 0))
            assert.equal(text, before.get(id));
        if (verb === 'manifest.reconcile')
          for (const { status, header } of live) assert.equal(header.token, status);
      }
    };
    await fc.assert(fc.asyncProperty(start, steps, play), { seed: 3, numRuns: 40 });
  });
});

describe('manifest: an interrupted write', () => {
  class Crash extends Error {}

  /** Runs a verb, but makes only its first `budget` changes. Tells whether it got to the end. */
  async function runUntil(board, budget, name, input) {
    const disk = new DiskStore(board.root);
    const store = {
      host: disk.host,
      async transact(transaction) {
        const { changes } = transaction.plan(new Set());
        const plan = (busy) => {
          const planned = transaction.plan(busy);
          return { ...planned, changes: planned.changes.slice(0, budget) };
        };
        const made = await disk.transact({ ...transaction, plan, check: undefined });
        if ((budget -= changes.length) < 0) throw new Crash();
        return made;
      },
    };
    const verb = (await allVerbs(formats)).get(name);
    return runVerb(verb, input, new Session(store, formats, { as: 'ana' })).then(
      () => true,
      (error) => (error instanceof Crash ? false : Promise.reject(error)),
    );
  }

  const TEXT = '## T1 [todo] a\n\n## T2 [forbidden] b\n\n## T3 [todo] c\n\n## T4 [todo] d\n';
  const briefs = { '.claude/tasks/T1.md': 'One', '.claude/tasks/T4.md': 'Four' };
  const overlay = {
    [STATUS_LOG]: line(-5, 'T3', 'done') + line(9, 'T1', 'done') + line(0, 'T7', 'done'),
    ...flips(['T1', 'doing'], ['T2', 'todo'], ['T2', 'doing'], ['T3', 'backlog']),
  };
  const owner = entry('key', { role: 'owner', title: 'Owner: look', exec: 'manual', deps: ['@source'] });
  const split = JSON.stringify({
    schema: 'board-split/1',
    op: 'split-1',
    shape: 'eyes',
    tasks: [owner],
    dependents: {},
  });
  const CASES = [
    ['manifest.reconcile', {}, overlay],
    ['manifest.archive', {}, overlay],
    ['manifest.merge', { id: 'T3', survivor: 'T4' }],
    ['manifest.relocate', { to: 'local' }, { [ARCHIVE]: '# Tasks Archive: x\n\n## T9 [done] z\n' }],
    ['manifest.converge', { batch: JSON.stringify({ tasks: [entry('a'), entry('b')] }) }],
    ['manifest.split', { id: 'T3', split }],
  ];

  for (const [name, input, files] of CASES) {
    it(`${name} changes no status, and finishes when it is run again`, async () => {
      const outcomeOf = (board) => {
        const { tasks, shelved, brief } = board.model;
        const row = (task) => [
          task.title,
          task.status,
          task.state,
          task.shelf,
          brief.call(board.model, task)?.text,
        ];
        return [
          [...tasks, ...shelved()].map(row),
          board.model.overlay.byId.size,
          board.journal.filter(({ kind }) => kind === 'done').length,
        ];
      };
      const make = () => new Board(TEXT, { ...briefs, ...files });
      const whole = make();
      const statuses = await whole.statuses();
      await whole.run(name, input);
      for (
        let budget = 1, board = make();
        !(await runUntil(board, budget, name, input));
        budget++, board = make()
      ) {
        for (const [id, status] of Object.entries(statuses))
          assert.equal(board.model.resolve(id).status, status, `${id} after ${budget}`);
        assert.ok(!files?.[ARCHIVE] || board.model.resolve('T9'), `the archive after ${budget}`);
        await board.run(name, input);
        assert.deepEqual(outcomeOf(board), outcomeOf(whole), `after ${budget} changes`);
        assert.equal(board.exists(ARCHIVE), whole.exists(ARCHIVE));
      }
    });
  }
});
