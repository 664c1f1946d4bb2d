import { notFound, usage } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import { decisionEvents, isDecision, refOf } from '../decisions';
import type { NewEvent } from '../journal';
import { findAnywhere } from '../planner';
import { oneLine } from '../wording';
import { planEvents } from './journal';
import { change } from './support';

export const decide = defineVerb({
  name: 'manifest.decide',
  summary: 'Journal a decision about a task',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task'),
      choice: s.text('What was chosen'),
      rejected: s.text('What was not'),
      reason: s.text('Why'),
      status: s.optional(s.text('auto, which waits for review and is the default, or owner')),
    }),
  run: ({ id: typed, status = 'auto', choice, rejected, reason }, session) =>
    change(session, (writer) => {
      if (status !== 'auto' && status !== 'owner') throw usage("A decision's status is auto or owner.");
      const { id, title } = findAnywhere(writer.board, typed);
      const said = {
        choice: oneLine('choice', choice),
        rejected: oneLine('rejected option', rejected),
        reason: oneLine('reason', reason),
      };
      return planEvents(
        writer,
        [{ kind: 'decided', id, title, ...said, status }],
        (events) => `Decided on ${id}: ${events.map(refOf).join()}`,
      );
    }),
});

export const review = defineVerb({
  name: 'manifest.review',
  summary: 'Acknowledge or revert decisions',
  writes: true,
  input: (s) =>
    s.object({
      verdict: s.oneOf(['ack', 'revert'], 'What to do with them'),
      refs: s.texts('Decisions, each as <time>@<author>'),
      all: s.flag('Acknowledge every decision so far'),
      reason: s.optional(s.text('Why they are reverted')),
    }),
  run: ({ verdict, refs, all = false, reason }, session) =>
    change(session, (writer) => {
      if (all === refs.length > 0 || (all && verdict === 'revert'))
        throw usage('Name the decisions, or acknowledge them all with --ack --all.');
      if (all) return planEvents(writer, [{ kind: 'ack', all }], () => 'Acknowledged every decision so far.');
      const events = decisionEvents(writer.board);
      const decisions = new Map(events.filter(isDecision).map((event) => [refOf(event), event]));
      const reviews = [...new Set(refs)].map((ref): NewEvent => {
        const decision = decisions.get(ref);
        if (!decision) throw notFound(`There is no decision ${ref}. "timeline" shows each one's name.`);
        if (events.some((event) => event.status === 'reverted' && event.ref === ref))
          throw usage(`${ref} is already reverted.`);
        const { id, title, choice, rejected } = decision;
        return verdict === 'ack'
          ? { kind: 'ack', id, ref }
          : { kind: 'decided', id, title, choice, rejected, reason, status: 'reverted', ref };
      });
      return planEvents(
        writer,
        reviews,
        () => `${verdict === 'ack' ? 'Acknowledged' : 'Reverted'} ${plural(reviews.length, 'decision')}.`,
      );
    }),
});
