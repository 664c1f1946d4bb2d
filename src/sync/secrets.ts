const SECRET_NAME = /TOKEN|SECRET|PASSWORD|API_?KEY|(?:^|_)PAT$/i;
const SHORTEST_SECRET = 8;
const LONGEST_QUOTE = 400;

/** What another program or a server said, fit to show: short, on one line, and without any secret. */
export function quotable(text: string, ...secrets: string[]): string {
  const fromEnvironment = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.trim().length >= SHORTEST_SECRET ? value.trim() : [],
  );
  return [...secrets, ...fromEnvironment]
    .reduce((rest, secret) => (secret ? rest.replaceAll(secret, '***') : rest), text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(-LONGEST_QUOTE);
}
