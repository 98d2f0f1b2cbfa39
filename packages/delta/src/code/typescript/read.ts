import type { CodeModel } from '../../model.js';
import type { ReadRequest, Wanted } from '../source.js';
import { isFinal } from './causes.js';
import { findDeclaration } from './declaration.js';
import { readModel } from './model.js';
import { type Breadth, createProgram } from './program/create.js';
import { openWorkspace, type Workspace } from './program/workspace.js';

/** Most models need little of the workspace. Only those that the narrow program cannot resolve pay for the wide one. */
export function read(request: ReadRequest): (CodeModel | undefined)[] {
  const workspace = openWorkspace(request);
  const narrow = readAll(workspace, request.wanted, 'narrow');
  const unresolved = request.wanted.filter((wanted) => {
    const cause = narrow.get(wanted)?.unresolved;
    return cause !== undefined && !isFinal(cause);
  });
  const wide = unresolved.length > 0 ? readAll(workspace, unresolved, 'wide') : undefined;
  return request.wanted.map((wanted) => (wide?.has(wanted) ? wide : narrow).get(wanted));
}

function readAll(workspace: Workspace, all: Wanted[], breadth: Breadth): Map<Wanted, CodeModel | undefined> {
  const nodes = all.map((wanted) => {
    const source = workspace.files.parse(workspace.files.absolute(wanted.file));
    return source && findDeclaration(source, wanted);
  });
  const sources = all.flatMap(({ file }) => workspace.files.parse(workspace.files.absolute(file)) ?? []);
  const program = createProgram(
    workspace,
    sources,
    nodes.flatMap((node) => node ?? []),
    breadth,
  );
  return new Map(all.map((wanted, at) => [wanted, readModel(program, wanted, nodes[at])]));
}
