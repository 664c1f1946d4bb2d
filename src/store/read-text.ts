import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { UnreadableFile, type TextFile } from '../core/model/files';
import { MAX_FILE_BYTES } from '../core/model/limits';
import { errorCode, isAbsent, systemReason } from './system-errors';

const decoder = new TextDecoder('utf-8', { fatal: true });
// Most files fit, and so cost no allocation and no stat.
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

function readBytes(path: string): Buffer {
  // Non-blocking, so that a named pipe cannot hang the reader.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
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

export function readText(path: string): TextFile | UnreadableFile | undefined {
  try {
    const bytes = readBytes(path);
    return {
      path,
      text: decoder.decode(bytes),
      bom: bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf,
    };
  } catch (error) {
    if (error instanceof UnreadableFile) return error;
    if (isAbsent(error)) return undefined;
    const notUtf8 = errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    const reason = notUtf8
      ? 'it is not UTF-8 text (UTF-16 or Latin-1, perhaps); save it as UTF-8'
      : systemReason(error);
    return new UnreadableFile(path, 'malformed', reason);
  }
}
