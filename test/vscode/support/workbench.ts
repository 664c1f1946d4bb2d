import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Page } from 'playwright-core';
import { REPOSITORY } from '../../support/project';
import { sharedEditor, stopSharedEditor } from './shared-editor';
import { until } from './until';

export { until };

const THEMES = {
  light: ['Light Modern', 'vs'],
  dark: ['Dark Modern', 'vs-dark'],
  'high-contrast': ['Dark High Contrast', 'hc-black'],
};

const STEADY = {
  // These lie over the top rows of an editor or a tree once it has scrolled, and take the clicks meant for them.
  'editor.stickyScroll.enabled': false,
  'workbench.tree.enableStickyScroll': false,
  // So does the tooltip of whatever the mouse was left on, for as long as it stays there.
  'workbench.hover.delay': 3_600_000,
  // A tree that had the focus takes it back when a refresh ends, which would close a picker that has just opened.
  'workbench.quickOpen.closeOnFocusLost': false,
};

const escapeRegExp = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const windows = new Set<Workbench>();

after(stopSharedEditor);

afterEach(async function () {
  if (this.currentTest.state !== 'failed') return;
  for (const window of windows) await window.screenshot(`failed-${this.currentTest.title}`);
});

/**
 * Opens a folder or a .code-workspace file in a new window. Call it in `before`, and `close` in `after`:
 * a window takes seconds to load. `settings` are the user's, and are read once, as it opens.
 */
export async function openWorkbench(test, path, settings = {}) {
  test.timeout(240_000);
  const { server, address, browser } = await sharedEditor(test);
  const window = new Workbench(await browser.newPage(), server.profile);
  windows.add(window);
  server.configure({ ...STEADY, ...settings });
  const kind = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await window.page.goto(`${address}?${kind}=${encodeURIComponent(path)}`, { timeout: 120_000 });
  await window.loaded();
  // In a browser, VS Code now and then opens a workspace file without its folders.
  const folders = window.page.locator('.explorer-folders-view .monaco-list-row').first();
  const requireFolders = () =>
    folders.waitFor({ timeout: 5000 }).catch((error) => window.reload().then(() => Promise.reject(error)));
  if (kind === 'workspace') await until(requireFolders, 120_000);
  return window;
}

/** A VS Code window, driven as a person drives it. */
export class Workbench {
  constructor(
    readonly page: Page,
    private readonly profile,
  ) {
    page.on('dialog', (dialog) => dialog.accept());
  }

  async loaded() {
    const hasExtensions = () => performance.getEntriesByName('code/didLoadExtensions').length > 0;
    await this.page.waitForFunction(hasExtensions, undefined, { timeout: 120_000 });
  }

  async close() {
    windows.delete(this);
    // Leaving the page tells the server to end this window's extension host.
    await this.page.goto('about:blank');
    await this.page.close();
  }

  async theme(name: keyof typeof THEMES) {
    const [theme, className] = THEMES[name];
    await this.command('Preferences: Color Theme');
    await this.choices.filter({ hasText: 'Light Modern' }).waitFor();
    await this.input.fill(theme);
    await this.pick(theme);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
    await this.input.waitFor({ state: 'hidden' });
  }

  /** Into test-results/. */
  async screenshot(name, options = {}) {
    const path = join(REPOSITORY, 'test-results', `${name.replace(/\W+/g, '-')}.png`);
    await this.page.screenshot({ path, animations: 'disabled', ...options });
    return path;
  }

  get input() {
    return this.page.locator('.quick-input-box input');
  }

  get choices() {
    return this.page.locator('.quick-input-list .monaco-list-row:visible');
  }

  private async quickOpen(text, label) {
    const row = this.choices.filter({ has: this.page.locator('.label-name', { hasText: label }) }).first();
    // The list is made once, so a command whose condition has just come true needs it opened again.
    await until(async () => {
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.locator('.command-center-center').click();
      await this.input.fill(text, { timeout: 3000 });
      await row.click({ timeout: 3000 });
    });
    await this.parkMouse();
  }

  /** Runs a command from the palette by its whole title, such as "Plainboard: Claim Next Task". */
  command(title) {
    return this.quickOpen(`>${title}`, new RegExp(`^${escapeRegExp(title)}(\\.\\.\\.|…)?$`));
  }

  async openFile(path) {
    await this.quickOpen(path, basename(path));
    await this.showsFile(basename(path));
  }

  /** A tab turns active while the last file, with its cursor and squiggles, is still in the editor. */
  showsFile(name) {
    const editor = `.monaco-editor[data-uri$="/${encodeURIComponent(name)}"]`;
    return this.page.locator(`.editor-group-container.active ${editor}`).first().waitFor();
  }

  /** Chooses from the open picker. */
  async pick(text) {
    await this.choices.filter({ hasText: text }).first().click();
    await this.parkMouse();
  }

  /** Left where it clicked, it raises a hover over whatever comes to lie there, or moves the next list's focus. */
  parkMouse() {
    return this.page.mouse.move(0, 0);
  }

  /** Answers the input box whose title or prompt holds `question`. */
  async answer(question, text) {
    const box = this.page.locator('.quick-input-widget:visible', { hasText: question });
    await box.waitFor();
    await this.input.fill(text);
    const asked = (await box.allInnerTexts()).join();
    await this.input.press('Enter');
    // The answer is checked before the box closes, and until then the next step would cancel it.
    await until(async () => (await box.allInnerTexts()).join() !== asked);
  }

  /** Answers the file dialog whose title holds `question`. It resets its text until its folder has loaded. */
  async chooseFile(question, path) {
    const box = this.page.locator('.quick-input-widget:visible', { hasText: question });
    await box.waitFor();
    // The dialog puts its own path in the input once it has listed the folder.
    await box.locator('.monaco-list-row').first().waitFor();
    await until(async () => {
      if (!(await box.isVisible())) return;
      await this.input.fill(path);
      if ((await this.input.inputValue()) !== path) throw new Error('The dialog replaced the path.');
      await this.input.press('Enter');
      await box.waitFor({ state: 'hidden', timeout: 3000 });
    });
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  /** The content of the visible webview. */
  webview() {
    return this.page
      .locator('iframe.webview.ready:visible')
      .first()
      .contentFrame()
      .frameLocator('#active-frame');
  }

  /** The lines on screen in the active text editor. */
  editorText() {
    return this.page.locator('.editor-group-container.active .view-lines .view-line').evaluateAll((lines) =>
      lines
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    );
  }

  /** After a write to disk, call this before placing the cursor: findings come first, and the reload moves it. */
  expectText(...patterns) {
    return until(async () => {
      const text = await this.editorText();
      for (const pattern of patterns) assert.match(text, pattern);
    });
  }

  /** Both from 1. */
  async moveCursor(line, column = 1) {
    // Enter does nothing until the box has caught up with what was typed.
    await until(async () => {
      if (!(await this.input.isVisible())) await this.page.keyboard.press('Control+g');
      await this.input.fill(`:${line}:${column}`, { timeout: 3000 });
      await this.choices.filter({ hasText: `line ${line}` }).waitFor({ timeout: 3000 });
      await this.input.press('Enter');
      await this.input.waitFor({ state: 'hidden', timeout: 3000 });
      await this.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor({ timeout: 3000 });
    });
  }

  async save() {
    await this.page.keyboard.press('ControlOrMeta+s');
    await this.page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
  }

  async showSidebar() {
    const icon = this.page.locator('.activitybar .action-item', {
      has: this.page.locator('a[aria-label^="Plainboard"]'),
    });
    const title = this.page.locator('.sidebar .composite.title', { hasText: /Plainboard/i });
    // The icon is remembered from the last window, and does nothing until its views are known.
    await until(async () => {
      if (!(await title.isVisible())) await icon.click();
      await title.waitFor({ timeout: 5000 });
    });
  }

  /** The rows of a view in the side bar. */
  rows(view = 'Boards') {
    const header = this.page.locator('.pane-header', { hasText: new RegExp(`^${view}`, 'i') });
    return this.page.locator('.sidebar .pane', { has: header }).locator('.monaco-list-row');
  }

  row(text, view = 'Boards') {
    return this.rows(view).filter({ hasText: text }).first();
  }

  /** VS Code drops a click that opens a row while it is loading that row's siblings again. */
  expand(row) {
    return until(async () => {
      if ((await row.getAttribute('aria-expanded')) !== 'true') await row.click();
      await row.and(this.page.locator('[aria-expanded=true]')).waitFor({ timeout: 3000 });
    });
  }

  /** Waits until a view's rows, each as its label and description, match these patterns in order. */
  expectRows(patterns, view = 'Boards') {
    return until(async () => {
      const texts = await this.rows(view).evaluateAll((rows) =>
        rows
          .sort((a, b) => a.dataset.index - b.dataset.index)
          .map((row) =>
            [...row.querySelectorAll('.label-name, .label-description')]
              .map((part) => part.textContent)
              .join(' '),
          ),
      );
      assert.deepEqual(
        texts,
        patterns.map((pattern, index) => (pattern.test(texts[index] ?? '') ? texts[index] : pattern)),
      );
    });
  }

  /** Rests the mouse on something until a hover with this text shows. */
  async hover(target, text) {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: text }).first();
    await until(async () => {
      const { x, y, width, height } = await target.boundingBox();
      await this.parkMouse();
      await this.page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
      await hover.waitFor({ timeout: 4000 });
    });
    return hover;
  }

  /** Whether unsaved text has reached the backup from which a reloaded window restores it. */
  hasBackupOf(text) {
    const files = readdirSync(join(this.profile, 'data'), { recursive: true, withFileTypes: true });
    return files.some(
      (file) =>
        file.isFile() &&
        file.parentPath.includes('Backups') &&
        readFileSync(join(file.parentPath, file.name), 'utf8').includes(text),
    );
  }

  /** Opens the lightbulb's menu at the cursor, and returns the entry with this title. */
  async openFixes(title) {
    const fix = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await until(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('ControlOrMeta+.');
      await fix.waitFor({ timeout: 2000 });
    });
    return fix;
  }

  async quickFix(title) {
    const fix = await this.openFixes(title);
    while (!(await fix.getAttribute('class')).includes('focused'))
      await this.page.keyboard.press('ArrowDown');
    await this.page.keyboard.press('Enter');
  }

  /** Loads the window again, running `meanwhile` while it is away. */
  async reload(meanwhile = () => undefined) {
    const address = this.page.url();
    await this.page.goto('about:blank');
    meanwhile();
    await this.page.goto(address);
    await this.loaded();
  }

  /** The extension opens its log when it starts the server, and not before. */
  async hasLanguageServer() {
    await this.command('Output: Show Output Channels');
    await this.choices.first().waitFor();
    const labels = await this.choices.allTextContents();
    await this.input.press('Escape');
    return labels.some((label) => label.startsWith('Plainboard'));
  }

  /** Runs an entry of a row's context menu. */
  async contextMenu(row, title) {
    await this.page
      .locator('.sidebar .monaco-progress-container.active')
      .first()
      .waitFor({ state: 'hidden' });
    const entry = this.page.getByRole('menuitem', { name: title }).first();
    // A menu is made once, and a new window is slow to say that the workspace is trusted.
    await until(async () => {
      if (await this.page.getByRole('menu').first().isVisible()) await this.page.keyboard.press('Escape');
      await row.click({ button: 'right' });
      await entry.hover({ timeout: 3000 });
    });
    // A menu ignores clicks for a moment after it opens, but never the keyboard.
    await this.page.keyboard.press('Enter');
  }

  /**
   * Runs a command on a task's row, until `hasRun` holds: by default, until it asks something. VS Code passes no
   * row to a command that is chosen while the tree refreshes, which then asks for the task instead.
   */
  async onTask(title, command, hasRun = () => this.input.isVisible()) {
    const asksWhich = this.input.and(this.page.getByPlaceholder(/which task(?: must wait)?\?/i));
    await until(async () => {
      if (await asksWhich.isVisible()) await asksWhich.press('Escape');
      await this.contextMenu(this.row(title), command);
      await until(async () => (await asksWhich.isVisible()) || hasRun());
      assert.equal(await asksWhich.isVisible(), false, `"${command}" was given no row`);
    });
  }
}
