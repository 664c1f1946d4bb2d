import { join } from 'node:path';
import type { Comment, CommentPlanner } from '../../core/model/cards';
import type { TaskPlan } from '../../core/model/change';
import { notFound, usage } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { attachmentsOf } from './attachments';
import type { Card } from './cards';
import { bodyOf } from './index-file';
import { COMMENTS, compareText, entriesBelow, isIdentity, mintId, TRASH } from './layout';
import { readNodes, titleOf, type Node } from './node';
import type { Writer } from './writer';

/** How many ways the first eight digits of an id can go. */
const ID_STARTS = 16 ** 8;

/** With those that cannot be read, which never keep a board from loading. */
export const commentNodes = (files: Files, card: Node): Node[] => readNodes(files, card.below(COMMENTS));

/** What a card's comments say, in no useful order. Their frontmatter is not looked into. */
export function commentBodies(files: Files, card: Node): string[] {
  const found = files.namesakes?.(card.index.path, COMMENTS);
  return found
    ? found.filter(([name]) => isIdentity(name)).map(([, text]) => bodyOf(text))
    : commentNodes(files, card).map(({ index }) => index.body());
}

/** Oldest first, then the undated. */
export function commentsOf(files: Files, card: Node): Comment[] {
  return commentNodes(files, card)
    .filter(({ index }) => !index.refusal)
    .map((node): Comment => {
      const { id, index } = node;
      const { at, by } = index.stamp('created');
      const modified = index.time('modified');
      return {
        id,
        file: index.path,
        at,
        by,
        edited: at !== undefined && modified !== undefined && modified !== at,
        replyTo: index.line('in-reply-to')?.toLowerCase(),
        text: index.body(),
        attachments: attachmentsOf(files, node),
      };
    })
    .sort((a, b) => (a.at ?? Infinity) - (b.at ?? Infinity) || compareText(a.id, b.id));
}

export function findComment(nodes: readonly Node[], card: Node, id: string): Node {
  const [found, other] = nodes.filter((node) => id !== '' && node.id.startsWith(id.toLowerCase()));
  if (other) throw usage(`"${id}" starts the ids of several comments.`);
  if (!found) throw notFound(`There is no comment "${id}" on "${titleOf(card)}".`, { comment: id });
  return found;
}

function requireText(text: string): string {
  if (text.trim() === '') throw usage('The comment cannot be empty.');
  return text;
}

export class ThreadPlanner implements CommentPlanner {
  private readonly files: Files;

  constructor(private readonly writer: Writer) {
    this.files = writer.host.files;
  }

  add({ item }: Card, text: string, replyTo?: string): TaskPlan {
    const { writer } = this;
    const id = this.idForNext(item);
    const values = { 'in-reply-to': replyTo && this.find(item, replyTo).id };
    const folder = join(item.folder, COMMENTS, id);
    const create = writer.create(folder, item.folder, 'comment', values, requireText(text));
    return { id, ...writer.claiming(item.entries, COMMENTS, [create]) };
  }

  edit({ item }: Card, comment: string, text: string): TaskPlan {
    const { id, index } = this.find(item, comment);
    return { id, changes: [this.writer.rewrite(index, 'comment', {}, requireText(text))] };
  }

  remove({ item }: Card, comment: string): TaskPlan {
    const node = this.find(item, comment);
    return { id: node.id, ...this.writer.discard(item, COMMENTS, node, 'comment') };
  }

  restore({ item }: Card, comment: string): TaskPlan {
    const trashed = entriesBelow(this.files, entriesBelow(this.files, item.entries, COMMENTS), TRASH);
    const { id, folder, index } = findComment(readNodes(this.files, trashed), item, comment);
    const to = join(item.folder, COMMENTS, id);
    return {
      id,
      changes: [
        this.writer.rewrite(index, 'comment', {}),
        { kind: 'move', file: folder, to, below: item.folder },
      ],
    };
  }

  /** Stamps are whole seconds and ids break ties, so a comment in the same second as the last needs a later id. */
  private idForNext(card: Node): string {
    const { host } = this.writer;
    const id = mintId(host);
    const second = Math.floor(host.now() / 1000) * 1000;
    const last = commentsOf(this.files, card).findLast(({ at }) => at === second);
    const lowest = last ? parseInt(last.id.slice(0, 8), 16) + 1 : ID_STARTS;
    if (lowest === ID_STARTS) return id;
    // A short step leaves room for many more.
    const start = lowest + Math.floor(((ID_STARTS - lowest) * host.random()) / 16);
    return start.toString(16).padStart(8, '0') + id.slice(8);
  }

  private find(card: Node, id: string): Node {
    return findComment(commentNodes(this.files, card), card, id);
  }
}
