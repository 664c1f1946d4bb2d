/** Files cross between a page and its host as text, in one message. */
export const MOST_ATTACHED_BYTES = 32 * 2 ** 20;

const IMAGE_TYPES = new Map(
  Object.entries({
    png: 'png',
    jpg: 'jpeg',
    jpeg: 'jpeg',
    gif: 'gif',
    webp: 'webp',
    avif: 'avif',
    svg: 'svg+xml',
  }),
);

export function imageType(name: string): string | undefined {
  const subtype = IMAGE_TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '');
  return subtype && `image/${subtype}`;
}

/** The path in a link's address, or nothing if it is not validly encoded. */
export function decodedAddress(address: string): string | undefined {
  try {
    return decodeURIComponent(address.replace(/[?#].*/, ''));
  } catch {
    return undefined;
  }
}

/** The link by which a file would name itself. */
export const selfLink = (file: string): { from: string; address: string } => ({
  from: file,
  address: encodeURIComponent(file.split(/[/\\]/).at(-1) ?? ''),
});
