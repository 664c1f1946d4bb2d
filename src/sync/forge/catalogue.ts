import type { Dialect, Milestone } from './dialects';
import { HttpFailure, type Api } from './http';
import type { Label } from './issue';

const LABEL_COLOUR = 'ededed';

/** A repository's labels, milestones and people. Each list is fetched once, when first needed. */
export class Catalogue {
  private readonly lists = new Map<string, unknown[]>();

  constructor(
    private readonly api: Api,
    private readonly dialect: Dialect,
  ) {}

  /** `present` are the issue's own, among which may be its organisation's. Names ignore case on GitHub. */
  async labels(names: readonly string[], present: readonly Label[]): Promise<Label[]> {
    const labels: Label[] = [];
    for (const name of names) {
      const isIt = (label: Label): boolean => label.name.toLowerCase() === name.toLowerCase();
      const label =
        present.find(isIt) ?? (await this.findOrMake('/labels', '', isIt, { name, color: LABEL_COLOUR }));
      if (label) labels.push(label);
    }
    return labels;
  }

  milestone(title: string): Promise<Milestone | undefined> {
    return this.findOrMake<Milestone>('/milestones', '&state=all', (known) => known.title === title, {
      title,
    });
  }

  /** Assigning anyone else fails the whole request. */
  async isAssignable(name: string): Promise<boolean> {
    return (await this.all<{ login: string }>('/assignees', '')).some(({ login }) => login === name);
  }

  private async all<T>(path: string, query: string): Promise<T[]> {
    const rows =
      this.lists.get(path) ?? (await this.api.list(`${path}?${this.dialect.pageSize}${query}`)).rows;
    this.lists.set(path, rows);
    return rows as T[];
  }

  /** Nothing, if the server will not have it. The issue then goes without, and the difference is reported. */
  private async findOrMake<T>(
    path: string,
    query: string,
    isIt: (row: T) => boolean,
    body: object,
  ): Promise<T | undefined> {
    const rows = await this.all<T>(path, query);
    if (rows.some(isIt)) return rows.find(isIt);
    try {
      rows.push(await this.api.send<T>('POST', path, body));
      return rows.at(-1);
    } catch (error) {
      // Someone else may have made it meanwhile.
      this.lists.delete(path);
      if (!(error instanceof HttpFailure && [403, 404, 422].includes(error.status))) throw error;
      return (await this.all<T>(path, query)).find(isIt);
    }
  }
}
