import { textOf } from '../../../core/text/edits';
import { entrySpan, isRecord } from '../../../core/text/yaml/mapping';
import type { Detail, KeptFile, Passage, Sender } from '../../../operations/teamwork';
import { otherFrontmatter } from '../../../operations/teamwork-frontmatter';
import type { KanbanBoard } from '../board';
import type { Card } from '../cards';
import type { IndexFile } from '../index-file';
import { ATTACHMENTS, COMMENTS, DRAFT, INDEX, isItemFolder, RELATIONS, TRASH } from '../layout';
import { titleOf, type Node } from '../node';
import { isDependency, relationsOf, targetOf } from '../relations';
import { commentNodes } from '../thread';

const PLAIN_KEYS = ['schema', 'kind', 'title', 'order', 'created', 'modified', 'modified-by', 'author'];
const CARD_KEYS = [...PLAIN_KEYS, 'labels', 'priority', 'component', 'claimed', 'deleted'];
const CARD_ENTRIES = [INDEX, ATTACHMENTS, COMMENTS, RELATIONS];

/** The description of a board or a lane, and its settings. */
function passageOf(what: string, title: string, index: IndexFile): Passage {
  const settings = index.mapping.entries
    .filter(({ key }) => !PLAIN_KEYS.includes(key))
    .map((entry) => textOf(index.text, entrySpan(entry)));
  const fenced = settings.length > 0 ? ['```yaml', ...settings, '```'].join('\n') : '';
  return { what, title, text: [index.body(), fenced].filter(Boolean).join('\n\n') };
}

function labelDetails({ traits }: IndexFile): Detail[] {
  return traits.labels.flatMap(({ text, type = 'text', color }): Detail[] => {
    const look = [type !== 'text' && `a ${type}`, color].filter(Boolean).join(', ');
    return look === '' || type === 'priority' ? [] : [['label style', `${text} (${look})`]];
  });
}

export const sender: Sender = {
  details(board, task) {
    const { item, waitingOn } = task as Card;
    const { index } = item;
    const waiting = index.value('waiting');
    const isWaitCarried =
      waitingOn !== undefined && (!isRecord(waiting) || Object.keys(waiting).length === 1);
    const relations = relationsOf((board as KanbanBoard).host.files, item).flatMap((relation): Detail[] => {
      const link = [relation.index.line('rel'), targetOf(relation), relation.index.body()];
      return isDependency(relation) && link[2] === '' ? [] : [['relation', link.filter(Boolean).join(' ')]];
    });
    return [
      ...otherFrontmatter(index.text, index.mapping, isWaitCarried ? [...CARD_KEYS, 'waiting'] : CARD_KEYS),
      ...labelDetails(index),
      ...relations,
    ];
  },

  passages(board) {
    const { tree, name } = board as KanbanBoard;
    const lanes = [...tree.lanes, ...tree.trash.filter(({ kind }) => kind === 'lane')];
    return [
      ...(tree.root ? [passageOf('board description', name, tree.root)] : []),
      ...lanes.map((lane) => passageOf('lane description', titleOf(lane), lane.index)),
    ];
  },

  files(board) {
    const kanban = board as KanbanBoard;
    const { tree, host } = kanban;
    const loose = ({ entries }: Node, known: readonly string[]): KeptFile[] =>
      entries
        .filter((entry) => !known.includes(entry.name) && !entry.name.startsWith('.') && !isItemFolder(entry))
        .map(({ path }) => ({ what: 'other file', path }));
    const ofCard = ({ item }: Card): KeptFile[] => [
      ...loose(item, CARD_ENTRIES),
      ...item
        .below(COMMENTS)
        .filter(({ name }) => name === TRASH || name === DRAFT)
        .map(({ path }) => ({ what: 'deleted or unsent comment', path })),
      ...commentNodes(host.files, item)
        .filter(({ index }) => index.refusal)
        .map(({ folder }) => ({ what: 'damaged file', path: folder })),
    ];
    return [
      ...tree.entries.flatMap(({ name, path }) => (name === ATTACHMENTS ? { what: 'other file', path } : [])),
      ...tree.lanes.flatMap((lane) => loose(lane, [INDEX])),
      ...[...kanban.tasks, ...kanban.shelved()].flatMap(ofCard),
    ];
  },
};
