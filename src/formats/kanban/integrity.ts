import type { Finding, Severity } from '../../core/model/finding';

/** Everything that can be wrong with a board gets one of five verdicts, and the verdict decides the rest. */
const SEVERITIES = {
  /** The board does not load. */
  refuse: 'error',
  /** The file reads, and every write to it fails. */
  'refuse-writes': 'warning',
  /** Not part of the board, and left as it is. */
  tolerate: 'hint',
  /** Read as what its writer meant, and left as it is. */
  coerce: 'hint',
  /** Repaired, without loss, when a person opens the board. */
  heal: 'warning',
} as const satisfies Record<string, Severity>;

/** The classes of defect that keep a board from loading, as a person is told of them. */
export const REFUSALS = {
  malformed: 'The frontmatter cannot be read',
  'merge-conflict': 'A merge left conflict markers',
  'too-large': 'Over a size limit',
  'byte-order-mark': 'The file starts with a byte-order mark',
  'schema-unreadable': '"schema" is not a version number',
  'unsupported-version': 'Made by a newer version of Lanework',
  'missing-index': 'The board has no index.md',
  'missing-schema': 'The board\'s index.md has no "schema"',
} as const;

const VERDICTS = {
  uneditable: 'refuse-writes',
  stray: 'tolerate',
  'ignored-key': 'tolerate',
  'coerced-value': 'coerce',
  'missing-key': 'coerce',
  'repeated-key': 'coerce',
  'unquoted-colon': 'coerce',
  'duplicate-id': 'heal',
  'loose-file': 'heal',
  'claimed-name': 'heal',
  'legacy-deleted': 'heal',
} as const satisfies Record<string, keyof typeof SEVERITIES>;

export type RefusalKind = keyof typeof REFUSALS;
export type Kind = RefusalKind | keyof typeof VERDICTS;

/** A finding that has yet to be judged. */
export type Observation<K extends Kind = Kind> = Omit<Finding, 'severity' | 'kind'> & { readonly kind: K };

export function judge(observation: Observation): Finding {
  const { kind } = observation;
  const verdict = kind in VERDICTS ? VERDICTS[kind as keyof typeof VERDICTS] : 'refuse';
  return { ...observation, severity: SEVERITIES[verdict], healsOnOpen: verdict === 'heal' };
}
