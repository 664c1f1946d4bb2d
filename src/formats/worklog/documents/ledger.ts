import { resolve } from 'node:path';
import { isWithin } from '../../../core/files/paths';
import type { Change } from '../../../core/model/change';
import { conflict, notFound, usage } from '../../../core/model/errors';
import type { Files } from '../../../core/model/files';
import { requireOneLine } from '../../../core/text/words';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { WorkBoard } from '../board';
import { ledgerPath } from '../layout';
import { canonicalJson, type Fields } from '../log/event';
import { portablePath, writeWhole } from './frozen';

/** One of the JSON files under `.work`. An absent or blank one is empty. */
export function readJsonFile(files: Files, file: string): Fields {
  const text = files.read(file)?.text.trim() || '{}';
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw conflict(`${file} is not valid JSON: ${(error as Error).message}`, { file });
  }
  if (!isRecord(value)) throw conflict(`${file} must hold a JSON object.`, { file });
  return value;
}

export const writeJsonFile = (files: Files, file: string, value: Fields): Change[] =>
  writeWhole(files, file, `${canonicalJson(value, '  ')}\n`);

/** Registers a file for the wiki. A key that is known keeps its page, so that no second one is made. */
export function registerPage(
  { host, location }: WorkBoard,
  typedFile: string,
  typedKey: string,
  title: string,
): Change[] {
  const { files, cwd } = host;
  const path = resolve(cwd, typedFile);
  if (files.stat(path)?.kind !== 'file') throw notFound(`There is no file ${typedFile}.`);
  if (![path, files.realPath(path)].every((spelling) => isWithin(spelling, location.root)))
    throw usage(`${typedFile} is outside the project, so it cannot be published with it.`);
  const file = ledgerPath(location.path);
  const ledger = readJsonFile(files, file);
  const key = requireOneLine('key', typedKey);
  const known = ledger[key];
  const page = {
    ...{ url: null, rev: null, source_hash: null },
    ...(isRecord(known) && known),
    source: portablePath(location.root, path),
    title: requireOneLine('title', title),
  };
  return writeJsonFile(files, file, { ...ledger, [key]: page });
}
