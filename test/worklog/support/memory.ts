import { OverlayFiles } from '../../../src/core/files/overlay';
import { formats } from '../../../src/formats/registry';
import { Session } from '../../../src/operations/session';
import { nodeHost } from '../../../src/store/node-host';

const NO_FILES = {
  read: () => undefined,
  parsed: () => undefined,
  list: () => [],
  stat: () => undefined,
  realPath: (path) => path,
};

/** A checkout that exists only in memory, for property tests that write thousands of times. */
export class MemoryProject {
  files = new OverlayFiles(NO_FILES, () => 0);
  location = { format: 'worklog', path: '/shop/.work', root: '/shop' };

  constructor(
    files,
    readonly clock,
  ) {
    this.write(files);
  }

  read = (name) => this.files.read(`/shop/${name}`)?.text ?? '';
  list = (name) => this.files.list(`/shop/${name}`).map((entry) => entry.name);

  write(files) {
    for (const [name, text] of Object.entries(files)) this.files.setText(`/shop/${name}`, text);
    return this;
  }

  session() {
    const host = { ...nodeHost(this.files, '/'), ...this.clock };
    const transact = async ({ plan, check }) => {
      const planned = plan(new Set());
      if (planned.changes.length > 0) check?.(planned);
      for (const change of planned.changes) this.files.apply(change);
      return planned;
    };
    return new Session({ host, transact }, formats, { board: this.location });
  }
}
