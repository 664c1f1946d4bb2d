import type { Span } from './edits';
import { unfencedLines } from './fences';

/** The opening line of each conflict that git left in a text, outside fences. */
export function conflictMarkers(text: string): Span[] {
  // A search for a rare character is many times quicker than one that stops at every line.
  if (!text.includes('>>>>>>>') || !text.includes('\n>>>>>>>')) return [];
  return unfencedLines(text, '<<<<<<<').map(({ start, end }) => ({ start, end }));
}

export const conflictMarker = (text: string): Span | undefined => conflictMarkers(text)[0];
