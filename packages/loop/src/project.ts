import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { backlogFileNames } from '#backlog';
import { type RalphConfig, type Settings, settingsFor } from '#config';

/** Where one project keeps the loop's files. Paths are relative to the workspace root, and the files need not exist. */
export interface Project {
  name: string;
  root: string;
  settings: Settings;
  backlog: string;
  learnings: string;
  knownIssues: string;
  /** Its own folder first. */
  specFolders: string[];
  /** Where its CONTEXT.json may be. */
  contexts: string[];
  /** Those, and the delta beside each. */
  contextFiles: string[];
  /** For each kind of file, the project's own first. */
  promptTemplates: string[];
  agentGuides: string[];
  reports: string;
}

export function locateProject(workspaceRoot: string, config: RalphConfig, name: string, root: string): Project {
  const settings = settingsFor(config, name);
  const own = (file: string): string => posix.join(root, file);
  const ownThenShared = (file: string): string[] => [...new Set([own(file), file])];
  const backlogs = backlogFileNames.map(own);
  const contexts = settings.context
    ? [settings.context]
    : ['specs/CONTEXT.json', '.agent/CONTEXT.json', 'CONTEXT.json'].map(own);
  return {
    name,
    root,
    settings,
    backlog: settings.backlog ?? backlogs.find((file) => existsSync(join(workspaceRoot, file))) ?? own('prd.json'),
    learnings: settings.learnings ?? own('learnings.md'),
    knownIssues: own('known-issues.md'),
    specFolders: ownThenShared('specs'),
    contexts,
    contextFiles: contexts.flatMap((file) => [file, posix.join(file, '../IMPLEMENTATION_DELTA.json')]),
    promptTemplates: ownThenShared('PROMPT_build.md'),
    agentGuides: ownThenShared('AGENTS.md'),
    reports: posix.join('.nx-ralph', name.replace(/[:*?"<>|\\]|\.\./g, '_')),
  };
}

export function isSpec({ specFolders }: Project, path: string): boolean {
  return /\.(md|markdown)$/i.test(path) && specFolders.some((folder) => path.startsWith(`${folder}/`));
}

export function isConfigFile(path: string): boolean {
  return /^ralph\.config\.[cm]?[jt]s$/.test(path);
}

export function isPromptTemplate({ root }: Project, path: string): boolean {
  return /^PROMPT_\w+\.md$/.test(posix.basename(path)) && ['.', root].includes(posix.dirname(path));
}

/** The files that tell the loop what to do, and that it writes about its work. */
export function isLoopInput(project: Project, path: string): boolean {
  const { backlog, learnings, knownIssues, contextFiles } = project;
  return (
    [backlog, learnings, knownIssues, ...contextFiles].includes(path) ||
    isSpec(project, path) ||
    isConfigFile(path) ||
    isPromptTemplate(project, path)
  );
}
