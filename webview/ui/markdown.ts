import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';

const isOnTheWeb = (address: string): boolean => /^(?:https?:\/\/|mailto:)/i.test(address);
/** `scheme://board/card`. Such a link is followed within the page, and never handed to anything else. */
const CARD_LINK = /^(?!https?:)[a-z]+:\/\/[^/]+\/([\da-f]{8}[\da-f-]*)(?:\/[\da-f-]+)?$/i;
const isRelative = (address: string): boolean => !/^(?:[^/?#]*:|[/\\]{2})/.test(address);

/** Raw HTML stays text, and so does a link to anything but the web, a relative path or another card. */
const markdown = new MarkdownIt({ html: false, linkify: true });
markdown.validateLink = (address) => isOnTheWeb(address) || isRelative(address) || CARD_LINK.test(address);
const escape = markdown.utils.escapeHtml;

// No image gets a source here. The host supplies those that lie within the board, and the rest are links.
markdown.renderer.rules.image = (tokens, index) => {
  const address = escape(String(tokens[index]?.attrGet('src') ?? ''));
  const alt = escape(tokens[index]?.content ?? '');
  return isRelative(address)
    ? `<img data-src="${address}" alt="${alt}">`
    : `<a href="${address}">${alt || address}</a>`;
};

markdown.renderer.rules.link_open = (tokens, index, options, _env, renderer) => {
  const card = CARD_LINK.exec(String(tokens[index]?.attrGet('href')))?.[1];
  return card ? `<a href="#" data-card="${card}">` : renderer.renderToken(tokens, index, options);
};

markdown.core.ruler.push('checkboxes', (state) => {
  state.tokens.forEach((token, index) => {
    const [first] = token.children ?? [];
    const [, mark, label = ''] =
      /^\[([ xX])\](?: +(.*)|$)/m.exec(token.content.split('\n', 1)[0] ?? '') ?? [];
    const item = state.tokens[index - 2];
    if (mark === undefined || item?.type !== 'list_item_open' || first?.type !== 'text') return;
    const box = new state.Token('html_inline', '', 0);
    const checked = mark === ' ' ? '' : ' checked';
    box.content = `<input type="checkbox" data-line="${token.map?.[0]}" aria-label="${escape(label || 'Empty item')}"${checked}>`;
    first.content = first.content.slice(3).trimStart();
    token.children?.unshift(box);
    item.attrJoin('class', 'check-item');
  });
});

export function renderMarkdown(text: string): DocumentFragment {
  const clean = DOMPurify.sanitize(markdown.render(text), {
    USE_PROFILES: { html: true },
    FORBID_ATTR: ['src', 'srcset', 'style'],
    RETURN_DOM_FRAGMENT: true,
  });
  return clean ?? new DocumentFragment();
}
