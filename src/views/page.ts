const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export interface PageParts {
  readonly title: string;
  /** Only the elements that carry it may run, or give style. */
  readonly nonce: string;
  readonly styles: string;
  readonly scripts: string;
  /** Set where no editor lends its theme. */
  readonly standalone?: boolean;
}

/** The one page behind every view. It can load nothing: its font and its images all arrive as data. */
export function pageHtml({ title, nonce, styles, scripts, standalone }: PageParts): string {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    'img-src data:',
    'font-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en"${standalone ? ' class="standalone"' : ''}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="generator" content="Plainboard">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
${styles}
</head>
<body>
${scripts}
</body>
</html>
`;
}

export const isOurPage = (html: string): boolean =>
  html.slice(0, 1000).includes('<meta name="generator" content="Plainboard">');
