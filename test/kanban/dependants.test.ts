import assert from 'node:assert/strict';
import { A, B, BOARD_ID, card, file, Kanban, TODO, uuid } from './support';

describe("a Lanework card's dependants", () => {
  it('are found however a relation spells its id, and only those', () => {
    const spellings = {
      [`lanework://${BOARD_ID}/${A}`]: true,
      [`"LANEWORK://Shed/${A.toUpperCase()}?from=mail"`]: true,
      [`lanework://Shed/${A.slice(0, 8)}`]: true,
      [`"lanework://Shed/\\x30${A.slice(1)}"`]: true,
      [A]: true,
      [`lanework://Shed/${B}`]: false,
      [`lanework://Shed/${B} # not ${A}`]: false,
      'lanework://Shed/0000': false,
    };
    const cases = Object.entries(spellings).map(([to, depends], at) => ({
      to,
      depends,
      id: uuid(0x100 + at),
    }));
    const project = new Kanban({
      [`${TODO}/${A}`]: card('Sand'),
      [`${TODO}/${B}`]: card('Paint'),
      ...Object.fromEntries(
        cases.flatMap(({ to, id }) => [
          [`${TODO}/${id}`, card(id)],
          [
            `${TODO}/${id}/relations/${uuid(9)}`,
            file(`schema: 1\nkind: relation\nrel: depends-on\nto: ${to}`),
          ],
        ]),
      ),
    });
    const expected = cases.filter(({ depends }) => depends).map(({ id }) => id);
    const { dependents, unblocks } = project.ok('show', A);
    assert.deepEqual([dependents, unblocks], [expected, expected]);
  });
});
