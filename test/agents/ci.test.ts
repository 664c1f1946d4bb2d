import assert from 'node:assert/strict';
import { CLI, Project } from '../support/project';
import { boardOf, shell } from './support/boards';

describe('lint for CI', () => {
  const broken = () => {
    const top = new Project({ 'a, b/.tasks/config.yml': 'version: 1\n' }).commit();
    const task =
      '---\nid: a\nphase: p\nstatus: "50%\\n::error::x"\ncreated: "2026-01-01T00:00:00Z"\nupdated: "2026-01-01T00:00:00Z"\n---\n';
    return new Project({ '.tasks/p/a.md': task }, top.path('a, b'));
  };

  it('prints escaped annotations with paths from the top of the repository', () => {
    const { code, stdout } = broken().cli('lint', '--format', 'github');
    assert.equal(code, 4);
    assert.match(
      stdout,
      /^::error file=a%2C b\/\.tasks\/p\/a\.md,line=4,col=\d+,title=unknown-status::.*50%25.*\n$/,
    );
  });

  it('prints SARIF, also when nothing is wrong', async () => {
    const { code, json } = broken().cli('lint', '--format', 'sarif');
    const [{ tool, results }] = json.runs;
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    assert.deepEqual(
      [
        code,
        json.version,
        tool.driver.rules[results[0].ruleIndex].id,
        results[0].level,
        artifactLocation.uri,
        region.startLine,
      ],
      [4, '2.1.0', 'unknown-status', 'error', 'a%2C%20b/.tasks/p/a.md', 4],
    );
    const { project } = await boardOf('dottasks');
    assert.deepEqual(project.cli('lint', '--format', 'sarif').json.runs[0].results, []);
    project.refused(2, 'lint', '--fix', '--format', 'xml');
  });
});

describe('completion, in bash', () => {
  const complete = (project, line) => {
    const script = `plainboard() { "${process.execPath}" "${CLI}" "$@"; }
      eval "$(plainboard completion bash)"
      COMP_WORDS=(plainboard ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _plainboard; printf '%s\\n' "\${COMPREPLY[@]}"`;
    return shell(project, script, '', 'bash').stdout.trim().split('\n');
  };

  it('offers verbs, flags and ids', async () => {
    const { project } = await boardOf('dottasks', 'Oil hinge', 'Oil lock', 'Sand door');
    assert.deepEqual(complete(project, 'co').sort(), ['completion', 'convert']);
    assert.deepEqual(complete(project, 'dep ""'), ['add', 'rm']);
    assert.deepEqual(complete(project, 'claim --le'), ['--lease']);
    assert.deepEqual(complete(project, 'worklog plan-c'), ['plan-capture']);
    assert.deepEqual(complete(new Project(), `-C ${project.root} dep add --as me sand-door oil`), [
      'oil-hinge',
      'oil-lock',
    ]);
    assert.deepEqual(complete(new Project(), 'show ""'), ['']);
  });

  it("never runs a board's text", async () => {
    const { project, ids } = await boardOf('kanban', 'Card');
    await project.run('addLane', { title: '$(touch ran)' });
    assert.deepEqual(complete(project, `status ${ids[0]} ""`), [
      'To\\ Do',
      'Doing',
      'Done',
      '\\$\\(touch\\ ran\\)',
    ]);
    assert.equal(project.exists('ran'), false);
  });
});
