import type { FieldValues } from '../../../core/model/board';
import { usage } from '../../../core/model/errors';
import { collapseSpace } from '../../../core/text/words';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { ManifestTask } from '../task';
import { entriesOf, type Entry } from './batch-entries';
import { fieldsOf, listIn, Problems, textIn, textsIn, type JsonObject } from './json-input';

const SCHEMA = 'board-split/1';

export const SPLIT_SHAPE = `{
  "schema": "${SCHEMA}",
  "op": "keys-for-k7m2q",  6 to 64 of a-z, 0-9 and -; the same op and input again repeats nothing
  "shape": "resource | decision | eyes | convert",
  "amend": {"title", "do", "doneWhen", "exec", "model", "deps", "blocker": null, "reason"},
                           optional changes to the task itself; any change needs a reason
  "tasks": [{"role": "owner | verify | agent", …}],      entries as for converge-apply
  "dependents": {"k5f8g": "keep", "k4d7e": "@check"}     every unfinished task that waits for it
}

"@source" names the task being split. An owner task is manual, and its title starts "Owner:".

resource  A person supplies something: one owner task, and one verify task that waits for it and for @source.
decision  A person decides: one owner task titled "Owner: decide …", which amend.deps makes the source wait for.
eyes      A person reviews: one owner task that waits for @source.
convert   It is all a person's: no tasks, amend.exec is manual, and the title starts "Owner:".`;

export interface Split {
  readonly op: string;
  readonly shape: string;
  readonly entries: readonly Entry[];
  readonly amend: FieldValues;
  /** The source's new dependencies, if they change. */
  readonly deps: readonly string[] | undefined;
  readonly reason: string | undefined;
  readonly dependents: ReadonlyMap<string, string>;
}

const isOwners = (title: string): boolean => /^\s*Owner:/i.test(title);

/** Whether a split is what its shape says. `SPLIT_SHAPE` gives the rules in words. */
function fitsShape(split: Split, source: ManifestTask, withRole: (role: string) => Entry[]): boolean {
  const { shape, entries, amend, deps } = split;
  if (shape === 'convert')
    return entries.length === 0 && amend.exec === 'manual' && isOwners(amend.title ?? source.title);
  const [owner, ...otherOwners] = withRole('owner');
  const checks = withRole('verify');
  if (!owner || otherOwners.length > 0 || owner.fields.exec !== 'manual' || !isOwners(owner.title))
    return false;
  const ownerRef = `@${owner.ref}`;
  if (shape === 'resource')
    return checks.length === 1 && [ownerRef, '@source'].every((ref) => checks[0]?.dependsOn.includes(ref));
  if (checks.length > 0) return false;
  if (shape === 'eyes') return owner.dependsOn.includes('@source');
  return (
    shape === 'decision' && /^\s*Owner:\s*decide\b/i.test(owner.title) && deps?.includes(ownerRef) === true
  );
}

export function readSplit(input: JsonObject, source: ManifestTask, defaultPath: string | undefined): Split {
  const { schema, amend = {}, dependents } = input;
  const [op = '', shape = ''] = ['op', 'shape'].map((key) => textIn(input, key));
  if (schema !== SCHEMA) throw usage(`"schema" must be "${SCHEMA}". See split --schema.`);
  if (!/^[a-z0-9][a-z0-9-]{5,63}$/.test(op)) throw usage('"op" must be 6 to 64 of a-z, 0-9 and -.');
  if ((input.source ?? source.id) !== source.id)
    throw usage(`"source" is not ${source.id}, the task being split.`);
  if (!isRecord(amend) || !isRecord(dependents)) throw usage('"amend" and "dependents" must be objects.');

  const problems = new Problems();
  const roles = new Map<unknown, unknown>();
  const objects = listIn(input, 'tasks', true).map(({ role, ...object }, index) => {
    if (role !== 'owner' && role !== 'verify' && role !== 'agent')
      problems.add(`tasks[${index}]`, '"role" must be owner, verify or agent.');
    if (object.ref === 'source')
      problems.add(`tasks[${index}]`, 'The ref "source" names the task being split.');
    roles.set(object.ref, role);
    return object;
  });
  const entries = entriesOf(objects, problems, defaultPath);
  problems.refuseAny();

  const { deps, reason, ...fields } = amend;
  const isAmended = Object.keys(amend).some((key) => key !== 'reason');
  if ((fields.blocker ?? null) !== null) throw usage('amend.blocker can only be null, which clears it.');
  const split: Split = {
    op,
    shape,
    entries,
    amend: fieldsOf(fields, ['title', 'do', 'doneWhen', 'exec', 'model', 'blocker']),
    deps: deps === undefined ? undefined : textsIn(amend, 'deps'),
    reason: isAmended || reason !== undefined ? collapseSpace(textIn(amend, 'reason')) : undefined,
    dependents: new Map(Object.keys(dependents).map((id) => [id, textIn(dependents, id)])),
  };
  if (fitsShape(split, source, (role) => entries.filter(({ ref }) => roles.get(ref) === role))) return split;
  const rule = SPLIT_SHAPE.split('\n').find((line) => line.startsWith(`${shape}  `));
  throw usage(
    rule
      ? `This split does not fit its shape. ${collapseSpace(rule.replace('  ', ': '))}`
      : '"shape" must be resource, decision, eyes or convert.',
  );
}
