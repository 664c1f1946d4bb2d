import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { LineIndex } from '../../src/core/text/lines';
import { Project } from './project';

/**
 * Splits a fixture into files. `=== path` starts one. A line such as `    ^^^ kind` is not part of the file:
 * it marks the finding expected on the line above.
 */
function parse(fixture) {
  const lines = fixture.replace(/^\n|\n *$/g, '').split('\n');
  const indent = lines[0].search(/\S/);
  const files = {};
  const marks = [];
  let name;
  for (const line of lines.map((raw) => raw.slice(indent))) {
    const mark = /^( *)(\^+) ([a-z-]+)$/.exec(line);
    if (line.startsWith('=== ')) files[(name = line.slice(4))] = '';
    else if (mark)
      marks.push(
        `${name}:${files[name].split('\n').length - 1}:${mark[1].length}+${mark[2].length} ${mark[3]}`,
      );
    else files[name] += `${line}\n`;
  }
  return { files, marks };
}

function findingsOf(project) {
  const session = project.session();
  return session.someBoards().flatMap((location) =>
    session
      .inspect(location)
      .findings()
      .map((finding) => {
        const { file, span, kind } = finding;
        const { line, character } = new LineIndex(session.host.files.read(file)?.text ?? '').position(
          span.start,
        );
        return {
          finding,
          location,
          mark: `${relative(project.root, file)}:${line + 1}:${character}+${span.end - span.start} ${kind}`,
        };
      }),
  );
}

const SAVED_AS = [(text) => text, (text) => text.replaceAll('\n', '\r\n')];
const mapValues = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));
const errorsIn = (found) => found.filter(({ finding }) => finding.severity === 'error').length;

/** Every check runs on the fixture as saved with LF, and again with CRLF. */
export function marked(fixture) {
  const { files, marks } = parse(fixture);
  const projects = () => SAVED_AS.map((save) => ({ save, project: new Project(mapValues(files, save)) }));
  const fixesOf = (finding) => [finding.repair?.() ?? [], finding.choices?.() ?? []].flat();

  return {
    /** Fails on a missing, extra or repeated finding. Returns the findings. */
    expectMarkedFindings() {
      return projects().map(({ project }) => {
        const found = findingsOf(project);
        assert.deepEqual(found.map(({ mark }) => mark).sort(), marks.toSorted());
        return found.map(({ finding }) => finding);
      })[0];
    },

    /** Applies a fix, which must clear its finding. `expected` gives the files to compare, or is a check. */
    async expectFix(title, expected) {
      for (const { save, project } of projects()) {
        const before = findingsOf(project);
        const offered = before.flatMap((found) => fixesOf(found.finding).map((fix) => ({ ...found, fix })));
        const chosen = offered.find(({ fix }) =>
          title instanceof RegExp ? title.test(fix.title) : fix.title === title,
        );
        assert.ok(chosen, `No fix "${title}" among: ${offered.map(({ fix }) => fix.title).join('; ')}`);
        await project.session().commit({ location: chosen.location, plan: () => chosen.fix });
        const after = findingsOf(project);
        const ofKind = (found) => found.filter(({ finding }) => finding.kind === chosen.finding.kind).length;
        assert.ok(
          ofKind(after) < ofKind(before),
          `The fix left its finding: ${after.map(({ mark }) => mark)}`,
        );
        assert.ok(
          errorsIn(after) <= errorsIn(before),
          `The fix added an error: ${after.map(({ mark }) => mark)}`,
        );
        if (typeof expected === 'function') expected(project);
        else
          for (const [name, text] of Object.entries(parse(expected).files))
            assert.equal(project.read(name), save(text));
      }
    },
  };
}
