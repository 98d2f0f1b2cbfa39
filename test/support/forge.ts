import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import which from 'which';

export const token = 'dummy-forge-token';
const programs = { github: 'gh', gitlab: 'glab' };

/** The program's path. Without it the test is skipped. */
export function needs({ skip }, program) {
  return which.sync(program, { nothrow: true }) ?? skip(`${program} is not on PATH. .ci/run gets it with micromamba.`);
}

/**
 * Gives a sandbox a remote at `<kind>.test`, which is a bare repository, and the real `gh` or `glab`, which talks to a
 * scripted API on this machine. `pulls` holds its pull requests, and `refuse` is a pattern of the requests that fail.
 */
export async function addForge(context, ws, kind) {
  const bin = join(ws.folder, 'forge-bin');
  mkdirSync(bin);
  symlinkSync(needs(context, programs[kind]), join(bin, programs[kind]));
  const bare = join(ws.folder, 'remote.git');
  const git = (...args) => execaSync('git', ['-C', bare, ...args], { ...ws.options(), reject: false }).stdout;
  const forge = { url: `https://${kind}.test/acme/shop.git`, bare, git, pulls: [], refuse: undefined, base: 'main' };
  const server = createServer(async (request, response) => {
    const body = request.method === 'GET' ? undefined : await json(request);
    const url = new URL(request.url, 'http://forge');
    const route = `${request.method} ${url.pathname.replace(/^\/api(\/v\d)?/, '')}`;
    const isKnown = `${request.headers.authorization} ${request.headers['private-token']}`.includes(token);
    const answer = isKnown && !forge.refuse?.test(route) && apis[kind](forge, route, url.searchParams, body);
    response.writeHead(answer ? 200 : isKnown ? 422 : 401, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer || { message: isKnown ? `Refused: ${route}` : 'Bad credentials' }));
  });
  const socket = join(ws.folder, 'forge.sock');
  await once(kind === 'github' ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  const host = { api_host: `127.0.0.1:${server.address().port}`, api_protocol: 'http' };
  const [folder, config] = {
    github: ['gh', { version: '1', http_unix_socket: socket }],
    gitlab: [
      'glab-cli',
      { host: 'gitlab.test', check_update: false, telemetry: false, hosts: { 'gitlab.test': host } },
    ],
  }[kind];
  mkdirSync(join(ws.home, '.config', folder), { recursive: true });
  writeFileSync(join(ws.home, '.config', folder, 'config.yml'), JSON.stringify(config), { mode: 0o600 });
  Object.assign(ws.env, {
    PATH: [bin, ws.env.PATH].join(delimiter),
    [kind === 'github' ? 'GH_ENTERPRISE_TOKEN' : 'GITLAB_TOKEN']: token,
    GH_TELEMETRY: 'false',
    GLAB_SEND_TELEMETRY: 'false',
  });
  ws.git('config', '--global', `url.${bare}.insteadOf`, forge.url);
  ws.sh(`git init -q --bare '${bare}' && git remote add origin ${forge.url} && git push -q origin main`);
  return forge;
}

/** Refuses what the forges refuse: a branch that is not there, and a second pull request from one. */
function open({ pulls, git }, pull) {
  if (!git('rev-parse', '-q', '--verify', pull.head) || pulls.some((one) => one.isOpen && one.head === pull.head))
    return;
  return pulls[pulls.push({ ...pull, number: pulls.length + 1, isOpen: true }) - 1];
}

const from = ({ pulls }, head) => pulls.filter((pull) => pull.head === head).reverse();

const apis = {
  github(forge, route, query, body) {
    const show = (pull) =>
      pull && {
        ...pull,
        node_id: `PR_${pull.number}`,
        html_url: `https://github.test/acme/shop/pull/${pull.number}`,
        state: pull.isOpen ? 'open' : 'closed',
        base: { ref: pull.base },
        head: { sha: pull.closedAt ?? forge.git('rev-parse', pull.head) },
      };
    if (route === 'GET /repos/acme/shop') return { full_name: 'acme/shop', default_branch: forge.base };
    if (route === 'GET /repos/acme/shop/pulls') return from(forge, query.get('head').replace(/^acme:/, '')).map(show);
    if (route === 'POST /repos/acme/shop/pulls') return show(open(forge, body));
    if (route === 'POST /graphql') {
      forge.pulls[body.variables.id.slice(3) - 1].draft = body.query.includes('convertPullRequestToDraft');
      return { data: {} };
    }
    const [, number] = /^PATCH \/repos\/acme\/shop\/pulls\/(\d+)$/.exec(route) ?? [];
    return number && show(Object.assign(forge.pulls[number - 1], body));
  },
  gitlab(forge, route, query, body) {
    const show = (pull) =>
      pull && {
        iid: pull.number,
        web_url: `https://gitlab.test/acme/shop/-/merge_requests/${pull.number}`,
        state: pull.isOpen ? 'opened' : 'closed',
        title: pull.title,
        description: pull.body,
        source_project_id: 7,
        target_branch: pull.base,
        sha: pull.closedAt ?? forge.git('rev-parse', pull.head),
      };
    const text = body && { title: body.title, body: body.description, draft: body.title.startsWith('Draft: ') };
    if (route === 'GET /user') return { id: 1 };
    if (route === 'GET /projects/acme%2Fshop') return { id: 7, default_branch: forge.base };
    if (route === 'GET /projects/7/merge_requests') return from(forge, query.get('source_branch')).map(show);
    if (route === 'POST /projects/7/merge_requests')
      return show(open(forge, { ...text, head: body.source_branch, base: body.target_branch }));
    const [, number] = /^PUT \/projects\/7\/merge_requests\/(\d+)$/.exec(route) ?? [];
    return number && show(Object.assign(forge.pulls[number - 1], text));
  },
};
