/**
 * For each node, the targets to keep so that no cycle is left: all but those that lead back to a node still
 * being visited. Depth first, without recursion.
 */
export function withoutCycles(targets: readonly (readonly number[])[]): number[][] {
  const kept = targets.map((): number[] => []);
  const visits = new Map<number, 'open' | 'closed'>();
  for (const root of targets.keys()) {
    const path = visits.has(root) ? [] : [{ node: root, next: 0 }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      visits.set(step.node, 'open');
      const target = targets[step.node]?.[step.next++];
      if (target === undefined) {
        visits.set(step.node, 'closed');
        path.pop();
      } else if (visits.get(target) !== 'open') {
        kept[step.node]?.push(target);
        if (!visits.has(target)) path.push({ node: target, next: 0 });
      }
    }
  }
  return kept;
}
