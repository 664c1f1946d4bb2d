import type { Finding, Fix } from '../../../core/model/finding';
import { insert, replace, spanAt } from '../../../core/text/edits';
import { nearest } from '../../../core/text/words';
import type { FieldLine } from '../block';
import { removeField } from '../block-edits';
import type { ManifestBoard } from '../board';
import type { Section } from '../document';
import { allowedValues, expectedInstead, FIELD_NAMES, isKnownField } from '../fields';
import { at, blockFix } from './section-fixes';

export function* oddFields(board: ManifestBoard): Generator<Finding> {
  for (const section of board.blocks.filter(({ block }) => block.oddFields.length > 0)) {
    for (const field of section.block.oddFields) {
      // A link on a line of its own has the shape of a field, but nobody means it as one.
      if (section.block.text.startsWith('://', field.start + field.name.length)) continue;
      yield isKnownField(field.name)
        ? invalidValue(board, section, field)
        : unknownField(board, section, field);
    }
  }
}

function unknownField(board: ManifestBoard, section: Section, field: FieldLine): Finding {
  const { name, start } = field;
  const span = spanAt(start, name);
  const rename = (known: string): Fix[] => {
    // The real field is often there too, holding nothing, and as the later line it would win.
    const real = section.block.field(known);
    const drop = real && section.block.value(known) === undefined ? [removeField(section.block, real)] : [];
    return blockFix(board, section, `Change to "${known}"`, replace(span, known), ...drop);
  };
  return {
    severity: 'warning',
    kind: 'unknown-field',
    message: `"${name}" is not a manifest field`,
    ...at(board, section, span),
    subject: name,
    choices: () => [
      ...nearest(name, FIELD_NAMES, 2).flatMap(rename),
      ...blockFix(board, section, `Change to "x-${name}", a field of your own`, insert(start, 'x-')),
      ...blockFix(board, section, `Remove "${name}"`, removeField(section.block, field)),
    ],
  };
}

function invalidValue(board: ManifestBoard, section: Section, field: FieldLine): Finding {
  const { name, value } = field;
  const span = section.block.valueSpan(field);
  const allowed = allowedValues(name);
  return {
    severity: 'info',
    kind: 'invalid-value',
    message: `"${value}" is ignored: ${name} should be ${expectedInstead(name, value)}`,
    ...at(board, section, span),
    subject: name,
    choices: () =>
      [...new Set([...nearest(value, allowed), ...allowed])].flatMap((other) =>
        blockFix(board, section, `Change to "${other}"`, replace(span, other)),
      ),
  };
}
