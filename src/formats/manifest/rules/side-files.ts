import { orReported, type Finding } from '../../../core/model/finding';
import type { ManifestBoard } from '../board';
import { journalFiles } from '../journal';

/** Readers pass over these files, since no status depends on them. Only a warning says that they did. */
function unreadable({ host }: ManifestBoard, paths: readonly string[], task?: string): Finding[] {
  const findings: Finding[] = [];
  for (const path of paths) orReported(findings, () => host.files.read(path));
  return findings.map((finding) => ({ ...finding, severity: 'warning', task }));
}

export function unreadableRecords(board: ManifestBoard): Finding[] {
  const { host, layout } = board;
  const findings: Finding[] = [];
  const days = orReported(findings, () => journalFiles(host.files, layout)) ?? [];
  return [...findings, ...unreadable(board, [...days, layout.ledger, layout.setAside])];
}

export function unreadableBrief(board: ManifestBoard, id: string): Finding[] {
  const path = board.briefs().get(id);
  return path === undefined ? [] : unreadable(board, [path], id);
}
