import type { Annotation, Offer, Section } from '../../core/model/extras';
import { localDate } from '../../core/text/time';
import { bracketSpan, type Header } from './block';
import type { ManifestBoard } from './board';
import { choresOf, describeChore, type Chore } from './chores';
import { place, type Section as BlockSection } from './document';
import { draftsOf } from './drafts';
import type { ManifestTask } from './task';

export const RECONCILE: Offer = { title: 'Reconcile', verb: 'manifest.reconcile', input: {} };

const didChore = ({ id }: Chore): Offer => ({
  title: 'Mark as Done Today',
  verb: 'manifest.did',
  input: { chore: id },
});

/** The tasks whose header no longer tells their status, because a flip is pending. */
export const staleHeaders = ({ tasks }: ManifestBoard): ManifestTask[] =>
  tasks.filter(({ status, header }) => status !== header.token);

const dueChores = (board: ManifestBoard): Chore[] => choresOf(board).filter(({ isDue }) => isDue);

export function annotationsOf(board: ManifestBoard): Annotation[] {
  const after = (section: BlockSection, header: Header, text: string, offer: Offer): Annotation => {
    const { start, end } = bracketSpan(header);
    return {
      span: place(section, { start: start - 1, end: end + 1 }),
      text,
      offer: board.writeError ? undefined : offer,
    };
  };
  return [
    ...staleHeaders(board).map(({ section, header, status }) =>
      after(section, header, `now ${status}`, RECONCILE),
    ),
    ...dueChores(board).map((chore) => after(chore.section, chore.header, 'due', didChore(chore))),
  ];
}

export function sectionsOf(board: ManifestBoard): Section[] {
  const drafts = draftsOf(board).map(({ name, file, title, header }) => ({
    label: title,
    detail: header.from && `from ${header.from}`,
    file,
    offers: [
      { title: 'Accept as a Task', verb: 'manifest.acceptDraft', input: { draft: name } },
      { title: 'Reject', verb: 'manifest.rejectDrafts', input: { drafts: [name] } },
    ],
  }));
  const chores = dueChores(board).map((chore) => ({
    label: chore.title,
    detail: `${chore.id}, ${describeChore(chore)}`,
    file: board.location.path,
    line: chore.section.line,
    offers: [didChore(chore)],
  }));
  return [
    { title: 'Drafts', items: drafts },
    { title: 'Due chores', items: chores },
  ].filter(({ items }) => items.length > 0);
}

export const taskSnippet = (board: ManifestBoard): string => `## ${board.freshId()} [todo] \${1:Title}
created: ${localDate(board.host)}
deps: -
exec: agent
model: sonnet
effort: \${2|M,S,L|}
do: \${3:Instruction}
done-when: \${4:Outcome}
`;
