// The keys and scalars that the line reader takes. A command ends before its code is optimised, while a
// pattern is machine code from the start, so one match takes a key and its scalar together.

/** What the line reader leaves to the full parser. */
export const DECLINED = Symbol('declined');

/** Line breaks, and the characters whose meaning is left to the full parser. */
const STOPS = String.raw`\0-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff`;

const KEY = String.raw`(?!(?:null|Null|NULL|true|True|TRUE|false|False|FALSE|__proto__):)([A-Za-z_][\w-]{0,127}):(?: +|(?=[\r\n]|$))`;
const DOUBLE_QUOTED = String.raw`"[^"\\${STOPS}]*(?:\\["\\nt][^"\\${STOPS}]*)*"`;
const SINGLE_QUOTED = `'[^'${STOPS}]*(?:''[^'${STOPS}]*)*'`;
const PLAIN_START = String.raw`(?:[^-?:,[\]{}#&*!|>'"%@\x60 ${STOPS}]|-(?=\w))`;

/** A plain scalar has no ": " or " #" in it, and none of `marks`. */
function scalar(marks: string): string {
  const ends = ` ${marks}${STOPS}`;
  const plain = `${PLAIN_START}[^:${ends}]*(?:(?::(?=[^${ends}])| +(?=[^#:${ends}]))[^:${ends}]*)*`;
  return `${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${plain}`;
}

const [IN_BLOCK, IN_FLOW] = [scalar(''), scalar(',[\\]{}')];

export const COMMENT = new RegExp(`#[^${STOPS}]*`, 'y');
export const BLOCK_SCALAR = new RegExp(IN_BLOCK, 'y');
export const FLOW_SCALAR = new RegExp(IN_FLOW, 'y');
/** Captures the key, and then its value if that is a scalar. */
export const BLOCK_MEMBER = new RegExp(`${KEY}(${IN_BLOCK})?`, 'y');
export const FLOW_MEMBER = new RegExp(` *${KEY}(${IN_FLOW})?`, 'y');

const NOT_A_STRING =
  /^(?:~|null|true|false|[-+]?(?:\.inf|\.nan|0[xo][\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?))$/i;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;

/** Whether YAML might read this plain scalar as a number, a boolean or null. */
export const mayNotBeString = (plain: string): boolean => NOT_A_STRING.test(plain);

export function scalarOf(source: string): unknown {
  const first = source[0];
  if (first === '"') return source.includes('\\') ? JSON.parse(source) : source.slice(1, -1);
  if (first === "'") return source.slice(1, -1).replaceAll("''", "'");
  if (!NOT_A_STRING.test(source)) return source;
  if (DECIMAL.test(source)) return Number(source);
  if (source === 'true' || source === 'false') return source === 'true';
  return source === 'null' ? null : DECLINED;
}
