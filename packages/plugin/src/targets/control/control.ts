import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { didYouMean, RalphError } from '#config';
import { isOneOff, type Request, type TaskState, updateId } from '#core';
import { lockedProject, openRepository, type Repository } from '#git';
import { backlogName, commandFor, hasBacklog, type Session } from '#project';
import type { ReportFolder } from '#report';
import { Orders, readLiveRun, readStatus, stateOf } from '#state';
import { listTickets } from '../trackers.js';
import { done, reopen } from './by-hand.js';
import { clean } from './clean.js';
import { restore } from './restore.js';
import { unsay } from './unsay.js';

export interface ControlOptions {
  pause?: boolean;
  resume?: boolean;
  stop?: boolean;
  skip?: string;
  unskip?: string;
  say?: string;
  unsay?: string | boolean;
  task?: string;
  done?: string;
  reopen?: string;
  branch?: string;
  restore?: string;
  clean?: boolean;
  olderThan?: number;
  dryRun?: boolean;
}

interface Desk extends Session {
  repository: Repository;
  orders: Orders;
}

const actions = [
  'pause',
  'resume',
  'stop',
  'skip',
  'unskip',
  'say',
  'unsay',
  'done',
  'reopen',
  'restore',
  'clean',
] as const;
const exclusive: (keyof ControlOptions)[][] = [
  ['pause', 'resume', 'stop'],
  ['done', 'reopen'],
  ['reopen', 'task'],
];
const belongsTo = { task: ['say'], branch: ['done', 'reopen'], olderThan: ['clean'], dryRun: ['clean'] } as const;

/** `ralph-control`. A note or a skip is left before a request, so that `--say="…" --resume` reaches the very next prompt. */
export async function control(session: Session, options: ControlOptions, folder: ReportFolder): Promise<boolean> {
  checkFlags(session, options);
  const repository = await openRepository(session.workspace.root);
  const desk = { ...session, repository, orders: new Orders(repository, session.project.name) };
  if (options.skip !== undefined || options.task !== undefined) await listTickets(session);
  const tell = (text: string): void => session.emit({ type: 'notice', text });
  if (options.restore !== undefined) tell(await restore(session, repository, options.restore));
  if (options.clean) tell(await clean(session, repository, options));
  if (options.unskip !== undefined) tell(await unskip(desk, options.unskip));
  if (options.skip !== undefined) tell(await skip(desk, options.skip));
  if (options.unsay !== undefined && options.unsay !== false)
    tell(await unsay(session, repository, options.unsay === true ? undefined : options.unsay));
  const { branch } = options;
  if (options.done !== undefined) tell(await done(session, folder, { id: options.done, branch }));
  if (options.reopen !== undefined)
    tell(await reopen(session, folder, { id: options.reopen, branch }, options.say ?? ''));
  else if (options.say !== undefined) tell(await say(desk, options.say, options.task));
  if (options.pause || options.resume || options.stop)
    tell(request(desk, options.pause ? 'pause' : options.stop ? 'stop' : undefined));
  return true;
}

function checkFlags(session: Session, options: ControlOptions): void {
  const isGiven = (flag: keyof ControlOptions): boolean => options[flag] !== undefined && options[flag] !== false;
  for (const [flag, owners] of Object.entries(belongsTo)) {
    if (isGiven(flag as keyof ControlOptions) && !owners.some(isGiven))
      throw new RalphError(`--${flag} goes with --${owners.join(' or --')}. Add that, or leave --${flag} out.`);
  }
  if (!actions.some(isGiven)) {
    throw new RalphError(
      `Say what to do: ${commandFor(session, 'control')} with --pause, --resume, --stop, --skip=ID, --unskip=ID, --say="…", --unsay, --done=ID, --reopen=ID, --restore=ID or --clean.`,
    );
  }
  const contradicting = exclusive.map((flags) => flags.filter(isGiven)).find(({ length }) => length > 1);
  if (contradicting)
    throw new RalphError(`--${contradicting.join(' and --')} contradict each other. Give one of them.`);
  if (isGiven('reopen') && !isGiven('say'))
    throw new RalphError(
      '--reopen needs --say="…" with what is still wanted. Without that, an agent would find the task done.',
    );
  if (options.say?.trim() === '')
    throw new RalphError('--say has no text. Write it as --say="Use the existing parser".');
}

function request(desk: Desk, wanted: Request | undefined): string {
  const { repository, project, orders } = desk;
  const projects = dirname(stateOf(repository, project.name));
  const running = (existsSync(projects) ? readdirSync(projects) : []).flatMap(
    (name) => lockedProject(join(projects, name)) ?? [],
  );
  if (running.length === 0) {
    throw new RalphError(
      `No build of ${project.name} is running. ${commandFor(desk, 'build')} starts one, and goes on where the last one ended.`,
    );
  }
  orders.setRequest(wanted);
  if (!running.includes(project.name))
    return `No build of ${project.name} is running now. This holds if the command that builds ${running.join(', ')} gets to it.`;
  if (wanted === 'stop') return `The build of ${project.name} stops after the task that it is working on.`;
  return wanted === 'pause'
    ? `The build of ${project.name} pauses before its next coder. ${commandFor(desk, 'control')} --resume lets it go on.`
    : `The build of ${project.name} goes on.`;
}

async function skip(desk: Desk, id: string): Promise<string> {
  const { states } = await readStatus(desk);
  const { task } = find(desk, states, '--skip', id);
  if (task.status !== 'open') return `${id} is ${task.status} already.`;
  desk.orders.skip(task);
  const isInFlight = readLiveRun(desk.workspace.root, desk.project.name)?.tasks.some((other) => other.id === id);
  const dependents = states.filter((other) => other.task.status === 'open' && other.task.dependsOn.includes(id));
  return [
    `${id} is skipped, until you give --unskip=${id} or build it with --task=${id}.`,
    ...(isInFlight ? ['A coder that works on it is ended, and its work is kept.'] : []),
    ...(dependents.length > 0 ? [`That blocks ${dependents.map((other) => other.task.id).join(', ')}.`] : []),
  ].join('\n');
}

async function unskip(desk: Desk, id: string): Promise<string> {
  if (desk.orders.skipped().has(id)) {
    desk.orders.unskip(id);
    return `${id} is no longer skipped.`;
  }
  const { task } = find(desk, (await readStatus(desk)).states, '--unskip', id);
  if (task.status !== 'skipped') return `${id} is not skipped.`;
  throw new RalphError(`${backlogName(desk.project)} itself calls ${id} skipped. Change its status there.`);
}

async function say(desk: Desk, text: string, id: string | undefined): Promise<string> {
  const { states, run } = await readStatus(desk);
  if (id === updateId && !states.some(({ task }) => task.id === id)) {
    desk.orders.addNote(desk.supervisor.mask(text).trim(), id);
    return `The next prompt for the merge gets your note.${run ? '' : `\nNext: ${commandFor(desk, 'build')} --update`}`;
  }
  const asking = states.filter(({ state, isHeldUp }) => state === 'blocked' && !isHeldUp);
  // With nothing else to do, the next prompt can only be that of the task which waits for an answer.
  const isAnswer = asking.length === 1 && !states.some(({ state }) => state === 'open');
  const entry = id === undefined ? (isAnswer ? asking[0] : undefined) : find(desk, states, '--task', id);
  if (entry && entry.task.status !== 'open')
    throw new RalphError(
      `${entry.task.id} is ${entry.task.status}, so no agent would read this. ${entry.task.status === 'done' ? `Give --reopen=${entry.task.id} in place of --task.` : 'Add a task for it.'}`,
    );
  const note = desk.supervisor.mask(text);
  desk.orders.addNote(note.trim(), entry?.task.id);
  const answerable = asking.find(({ remedy }) => !remedy)?.task.id;
  const isPutAside = (entry?.state === 'failed' || entry?.state === 'blocked') && !entry.isHeldUp;
  return [
    entry
      ? `The next prompt for ${entry.task.id} gets your note${isPutAside ? ', and the task a new start' : ''}.`
      : 'The next prompt gets your note, and so does every later one for the same task.',
    ...(entry?.remedy ? [entry.remedy] : []),
    ...(note === text ? [] : ['A secret in it is masked. Hand that over with agent.env, and name its variable.']),
    ...(!entry && answerable ? [`To answer the question of ${answerable}, add --task=${answerable}.`] : []),
    ...(run
      ? []
      : [`Next: ${commandFor(desk, 'build')}${entry && isOneOff(entry.task) ? ` --task=${entry.task.id}` : ''}`]),
  ].join('\n');
}

function find({ project }: Desk, states: TaskState[], flag: string, id: string): TaskState {
  const entry = states.find(({ task }) => task.id === id);
  if (entry) return entry;
  const hint = didYouMean(
    id,
    states.map(({ task }) => task.id),
  );
  throw new RalphError(
    `${flag} names ${JSON.stringify(id)}, which is not in ${hasBacklog(project) ? backlogName(project) : `the tasks of ${project.name}`}.${hint}`,
  );
}
