import { shellBlock as sh, type Skill } from '../../../operations/teamwork';

const ONLY = 'Only for projects with a .work folder.';

export const skills: readonly Skill[] = [
  {
    name: 'work-track',
    description: '',
    markdown: `## In a project with a \`.work\` folder

Work that interrupts a task is recorded as unplanned, before you do it.

${sh('plainboard worklog add "Repair the flaky login test" --kind bug --unplanned --discovered-during <id>')}

If the project has a generated roadmap, any change to an item makes it stale. Render it again before you commit.

${sh('plainboard worklog roadmap-render', 'plainboard lint')}`,
  },
  {
    name: 'plan-capture',
    description: `Turn a plan into tracked items. Use on leaving plan mode, or when asked to capture a plan. ${ONLY}`,
    markdown: `# Capture a plan

A hook captures an approved plan if it has a title and a list of tasks. If it did not, write the plan in this shape,
with the reasons for its design. An indented box is a subtask.

${sh(
  "plainboard worklog plan-capture --slug session-store <<'PLAN'",
  '# Move sessions to the database',
  '',
  'Sessions are lost at every restart.',
  '',
  '## Tasks',
  '',
  '- [ ] (P1) Add the sessions table',
  '  - [ ] Index it by user',
  '- [ ] (P2) Remove the memory store',
  'PLAN',
  'plainboard worklog roadmap-render',
)}

A captured plan is never edited. If the design changes, capture a new plan with \`--supersedes\` and the old slug.`,
  },
  {
    name: 'status-report',
    description: `Write a daily or weekly status report, or a timecard, from the log. ${ONLY}`,
    markdown: `# Report status

Get the facts. The kind is \`daily\`, \`weekly\` or \`timecard\`.

${sh('plainboard worklog status --kind daily --emit-facts')}

Write a few plain sentences from those facts alone: what was finished, what is in progress or blocked, and what was
unplanned. Then store them. Leave out \`--no-commit\` if the user wants the report committed.

${sh("plainboard worklog status --kind daily --write --no-commit <<'REPORT'", 'The sessions table is in place.', 'REPORT')}

A report is frozen once written. Put a correction in the next one.`,
  },
  {
    name: 'ticket-sync',
    description: `Sync work items with the issue tracker. Use when asked to sync tickets. ${ONLY}`,
    markdown: `# Sync tickets

Preview first, and show the user anything surprising. The sync never makes a second ticket for an item, so do not
create or edit tickets by other means.

${sh('plainboard worklog sync --dry-run', 'plainboard worklog sync')}

With no tracker or no token, it says so and changes nothing. Tell the user: approving an adapter and giving a token
are theirs to do.

Where both sides changed a field, the item has a conflict. Ask the user which to keep, \`local\` or \`remote\`.

${sh('plainboard worklog resolve <conflicted-id> --field title --take local')}`,
  },
  {
    name: 'wiki-publish',
    description: `Publish the roadmap, plans and reports to the wiki. Use when asked to, or after a snapshot. ${ONLY}`,
    markdown: `# Publish to the wiki

The roadmap, its snapshots, plans and reports are published without being named. Register any other file once.

${sh(
  'plainboard worklog wiki-add README.md --key readme --title "Read me"',
  'plainboard worklog roadmap-render',
  'plainboard worklog wiki due',
  'plainboard worklog wiki publish',
)}

If Plainboard cannot publish to this kind of wiki, publish each page that is due with the wiki's own tools, and record it.

${sh('plainboard worklog wiki record readme --url https://wiki.example.test/Read-me')}

Commit \`.work/published.json\` afterwards: it keeps the team from making a page twice. If the wiki has no first page
yet, ask the user to create one, and try again.`,
  },
  {
    name: 'worklog-compact',
    description: `Compact the log. Use only when asked to, on the main branch or in CI. ${ONLY}`,
    markdown: `# Compact the log

Compacting rewrites both logs. Do it only on the main branch, with the logs committed, and never on your own initiative.

${sh('plainboard worklog compact --dry-run', 'plainboard worklog compact --yes --commit', 'plainboard lint')}

It checks that every item reads the same afterwards. If it refuses, report why, and do not force it.`,
  },
];
