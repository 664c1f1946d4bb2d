/** A sentence that tells a person at a terminal what to type. */
const TERMINAL_ADVICE = /(?<=\.) [A-Z][^."\n]{0,200}(?:\s--[a-z]|"plainboard )[^\n]*$/gm;
const UTC_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
const WORD = /[\w-]{8,}/g;

export interface Reader {
  /** The title that stands for this word, if it is an id that means nothing to people. */
  titleFor(word: string): string | undefined;
  time(epochMs: number): string;
}

/** A verb's message, which is worded for the command line, as a page should show it. */
export const forPage = (message: string, reader: Reader): string =>
  message
    .replace(TERMINAL_ADVICE, '')
    .replace(UTC_TIME, (stamp) => (Number.isNaN(Date.parse(stamp)) ? stamp : reader.time(Date.parse(stamp))))
    .replace(WORD, (word) => {
      const title = reader.titleFor(word);
      return title === undefined ? word : `"${title}"`;
    })
    .trim();
