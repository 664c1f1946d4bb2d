import { dirname, resolve } from 'node:path';
import { notFound } from '../../core/model/errors';
import type { TextFile } from '../../core/model/files';
import { editBetween } from '../../core/text/edits';
import { plural } from '../../core/text/words';
import type { Command } from '../../operations/command';
import { commitOutsideBoards } from '../setup/files';
import { mergerFor } from './merge';

/** No failure of Plainboard or of Node ends with it, so the caller knows that the markers were written. */
export const CONFLICTS_EXIT = 40;

export const mergeFile: Command['run'] = async (call, session) => {
  const { files, cwd } = session.host;
  const read = (index: number): TextFile => {
    const file = files.read(resolve(cwd, call.arg(index)));
    if (!file) throw notFound(`There is no file ${call.arg(index)}.`);
    return file;
  };
  const [ours, base, theirs] = [read(0), read(1), read(2)];
  const path = call.text('path') ?? call.arg(0);
  const { text, conflicts } = (await mergerFor(session.formats))(
    resolve(cwd, path),
    { base: base.text, ours: ours.text, theirs: theirs.text },
    { ours: 'ours', theirs: 'theirs', size: call.count('markerSize') },
  );
  const gainedBom = theirs.bom && !base.bom && !ours.bom ? '\ufeff' : '';
  const edits = [editBetween(ours.text, gainedBom + text)];
  await commitOutsideBoards(session, dirname(ours.path), [
    { kind: 'edit', file: ours.path, edits, dropBom: base.bom && !theirs.bom },
  ]);
  return {
    json: { conflicts },
    text: () => '',
    notes: conflicts > 0 ? [`${path}: ${plural(conflicts, 'conflict')}`] : [],
    exit: conflicts > 0 ? CONFLICTS_EXIT : 0,
  };
};
