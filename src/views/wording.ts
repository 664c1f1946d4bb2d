/** A sentence that tells a person at a terminal what to type. */
const TERMINAL_ADVICE = /(?<=\.) [A-Z][^."\n]{0,200}(?:\s--[a-z]|"plainboard )[^\n]*$/gm;
const UTC_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
/** Not a step of a path, which is of use only as it is. */
const WORD = /(?<![\w/\\-])[\w-]{8,}(?![\w/\\-])/g;

export interface Reader {
  /** The title that stands for this word, if it is an id that means nothing to people. */
  titleFor(word: string): string | undefined;
  time(epochMs: number): string;
}

/** For where a button does what the advice says to type. */
export const withoutTerminalAdvice = (message: string): string => message.replace(TERMINAL_ADVICE, '');

/** With titles for ids that mean nothing to people, and times by the reader's clock. */
export const inPlainWords = (message: string, reader: Reader): string =>
  message
    .replace(UTC_TIME, (stamp) => (Number.isNaN(Date.parse(stamp)) ? stamp : reader.time(Date.parse(stamp))))
    .replace(WORD, (word) => {
      const title = reader.titleFor(word);
      return title === undefined ? word : `"${title}"`;
    })
    .trim();

/** A verb's message, which is worded for the command line, as a page should show it. */
export const forPage = (message: string, reader: Reader): string =>
  inPlainWords(withoutTerminalAdvice(message), reader);
