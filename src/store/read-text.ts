import { isUtf8 } from 'node:buffer';
import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { NotUtf8, UnreadableFile, type TextFile } from '../core/model/files';
import { MAX_FILE_BYTES } from '../core/model/limits';
import { errorCode, isAbsent, systemReason } from './system-errors';

const decoder = new TextDecoder('utf-8', { fatal: true });
// Most files fit, and so cost no allocation and no stat.
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

function readBytes(path: string, flags = 0): Buffer {
  // Non-blocking, so that a named pipe cannot hang the reader.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | flags);
  try {
    const length = readSync(descriptor, scratch, 0, scratch.length, 0);
    if (length < scratch.length) return scratch.subarray(0, length);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new UnreadableFile(path, 'malformed', 'it is not a regular file');
    if (stats.size > MAX_FILE_BYTES) {
      throw new UnreadableFile(path, 'too-large', `it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB`);
    }
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function invalidLinesOf(bytes: Buffer): Set<number> {
  const invalid = new Set<number>();
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(10, start) + 1 || bytes.length;
    if (!isUtf8(bytes.subarray(start, end))) invalid.add(line);
    start = end;
  }
  return invalid;
}

function decode(path: string, bytes: Buffer): TextFile | NotUtf8 {
  const bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  try {
    return { path, text: decoder.decode(bytes), bom };
  } catch (error) {
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    return new NotUtf8({
      path,
      text: new TextDecoder().decode(bytes),
      bom,
      invalidLines: invalidLinesOf(bytes),
    });
  }
}

export function readText(path: string, isLink = false): TextFile | UnreadableFile | undefined {
  try {
    // Windows cannot be asked to open a file only if it is no link.
    if (!('O_NOFOLLOW' in constants)) isLink = lstatSync(path).isSymbolicLink();
    if (!isLink) return decode(path, readBytes(path, constants.O_NOFOLLOW));
    const file = decode(path, readBytes(path));
    return file instanceof NotUtf8 ? file : { ...file, isLink };
  } catch (error) {
    if (!isLink && errorCode(error) === 'ELOOP') return readText(path, true);
    if (error instanceof UnreadableFile) return error;
    return isAbsent(error) ? undefined : new UnreadableFile(path, 'malformed', systemReason(error));
  }
}

/** The text of a file about which there is nothing else to say. */
export function plainText(path: string): string | undefined {
  const file = readText(path);
  return !file || file instanceof UnreadableFile || file.bom || file.isLink ? undefined : file.text;
}
