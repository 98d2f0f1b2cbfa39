import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applied, changesBy, open, samples, texts } from './samples.test-support.js';

const storiesOf = (files) => open(files).tasks.map(({ story }) => story);
const idsOf = (files) => storiesOf(files).map((story) => story?.id);
const prd = (stories, rest = {}) => ({
  'prd.json': JSON.stringify({ ...rest, userStories: stories.map((story, id) => ({ id, title: 'a', story })) }),
});
const storyDetails = { checkout: { title: 'Pay', description: 'By card.', acceptance_criteria: ['It empties'] } };

test('tasks of a prd.json that name a story share it, and their agents are told of it', () => {
  const files = prd(['checkout', 'Sign up', 'Sign up', 7, 7, undefined], { storyDetails });
  expect(idsOf(files)).toEqual(['checkout', 'Sign up', 'Sign up', '7', '7', undefined]);
  expect(open(files).tasks[0]).toMatchObject({
    story: { id: 'checkout', title: 'Pay', description: 'By card.', criteria: ['It empties'] },
    context: expect.stringMatching(/Pay.*By card.*It empties/s),
  });
  expect(open(files).markStory('checkout', 'done', 'Fine.')).toEqual([]);
  expect(() => open(files).markStory('cart', 'done')).toThrow('prd.json has no story "cart".');
});

test("another dialect's story, which is the task's own text, groups nothing", () => {
  const files = prd(['As a user I pay', 'As a user I leave', { as: 'user' }, { as: 'user' }, '', '']);
  expect(storiesOf(files).filter(Boolean)).toEqual([]);
  expect(open(files).warning).toBeUndefined();
});

test('a misspelt story is pointed out, and details of the wrong shape are refused', () => {
  expect(open(prd(['checkout', 'chekout'], { storyDetails })).warning).toMatch(/"chekout".* Did you mean "checkout"/);
  expect(() => open(prd(['a'], { storyDetails: { a: { title: 3 } } }))).toThrow('prd.json:1:31 storyDetails.a.title');
});

const specKit = {
  'tasks.md': `# Tasks
## Phase 1: Setup
- [ ] T001 Install
## Phase 2: User Story 1 + 2 — Open the modal (Priority: P1) 🎯 MVP

**Goal**: A modal opens
on a key.

**Independent Test**: Press S.

### Tests for User Story 1
- [ ] T002 [P] [US1] Test it
- [ ] T003 [US2] Build it
## Phase 3: User Story 3 - Audit (P2)

**Story Goal**: All is audited.

**Independent Test Criteria**:
- Reports exist
- They agree

- [ ] T004 Audit
## Phase 4: Polish
- [ ] T005 [US3] Tidy the audit
- [ ] T006 [US9] Tidy the rest
- [ ] T007 Release
`,
};

test("spec-kit's tasks belong to the user story of their tag or their phase", () => {
  expect(idsOf(specKit)).toEqual([undefined, 'US1+US2', 'US1+US2', 'US3', 'US3', 'US9', undefined]);
  expect([storiesOf(specKit)[1], storiesOf(specKit)[3]]).toEqual([
    { id: 'US1+US2', title: 'Open the modal', description: 'A modal opens\non a key.', criteria: ['Press S.'] },
    { id: 'US3', title: 'Audit', description: 'All is audited.', criteria: ['Reports exist', 'They agree'] },
  ]);
});

const kiro = {
  'tasks.md': `## A
- [ ] 1. Cart
  It holds things.
  - [ ] 1.1 Add
  - [ ] 1.2 Remove
- [ ] 2. Tax
## B
- [ ] 1. Pay
  - [ ] 1.3 Card
`,
};

test('a box with numbered tasks inside it is a story, and a heading is none', () => {
  expect(idsOf(kiro)).toEqual(['1', '1', undefined, '1-2']);
  expect(storiesOf(kiro)[0]).toEqual({ id: '1', title: 'Cart', description: 'It holds things.', criteria: [] });
});

test.each([
  [prd(['checkout', 'checkout'], { storyDetails }), 'It empties', 'It runs'],
  [prd(['checkout', 'checkout'], { storyDetails }), /"checkout"}]/, '"other"}]'],
  [specKit, 'Press S.', 'None.'],
  [specKit, '[P] [US1]', '[P] [US3]'],
  [kiro, 'It holds things.', 'It exists.'],
])('an attempt cannot rewrite its story or leave it (%#)', (files, from, to) => {
  expect(changesBy(files, 0, from, to)).toHaveLength(1);
});

const [progress, prose, , log] = Object.keys(samples.supermango);
const inQa = {
  ...samples.supermango,
  [progress]: samples.supermango[progress].replace('in_progress', 'qa').replace('coder_done', 'reviewer_pass'),
};

test("supermango's story.md gives the description and the criteria", () => {
  const text =
    '# Cart\n\n## Description\nIt holds.\n\n## Acceptance Criteria\n- It adds\n  - twice\n- [ ] It sums\n\n## Design\nBlue.\n';
  expect(storiesOf({ ...samples.supermango, [prose]: text.replaceAll('\n', '\r\n') })[0]).toEqual({
    id: '001-cart',
    title: 'Cart',
    description: 'It holds.\n\n## Design\nBlue.',
    criteria: ['It adds\n- twice', 'It sums'],
    awaitsQa: false,
  });
});

test('a story at qa awaits it only when no task is open', () => {
  expect(storiesOf(inQa).map(({ awaitsQa }) => awaitsQa)).toEqual([true, true, false]);
  expect(storiesOf({ [progress]: inQa[progress].replace('reviewer_pass', 'known_issue') })[0].awaitsQa).toBe(false);
});

test.each([
  ['done', 'done'],
  ['failed', 'known_issue'],
])('QA that ends as %s moves a story to %s, and adds to its log', (state, status) => {
  const marked = applied(inQa, open(inQa).markStory('001-cart', state, '### QA\r\n\r\nSeen.'));
  expect(texts(marked)).toEqual({
    ...inQa,
    [progress]: inQa[progress].replace('"qa"', `"${status}"`),
    [log]: `${inQa[log]}\n### QA\n\nSeen.\n`,
  });
  expect(storiesOf(marked)[0].awaitsQa).toBe(false);
});

test("a story without a log gets one for a review's text", () => {
  const files = { [progress]: samples.supermango[progress] };
  const backlog = open(files);
  expect(texts(applied(files, backlog.markDone(backlog.tasks[1], undefined, 'Round 1')))[log]).toMatch(/^Round 1\n/);
  expect(texts(applied(files, backlog.markStory('001-cart', 'done', 'Seen.')))[log]).toBe('Seen.\n');
});

describe('new stories', () => {
  const keep = {
    title: 'Keep a note',
    description: 'To remember.\n\nAlways.',
    criteria: ['It is kept', 'It is listed'],
  };
  const find = { title: 'Find a note', description: 'By a word.', criteria: ['It is found'] };
  const adding = (files, stories) => {
    const ids = open(files).nextIds(stories.length);
    const tasks = stories.map((story, index) => ({ id: ids[index], title: `Do ${ids[index]}`, story }));
    return applied(files, open(files).withTasks(tasks));
  };
  const formats = ['prd.json', 'checklist', 'spec-kit', 'Kiro', 'task bullets'];

  test.each(formats)('are read back from %s, and no later task or story joins them', (format) => {
    const files = adding(adding(adding(samples[format], [undefined, keep, keep, find]), [undefined]), [{ ...keep }]);
    const { tasks, warning, problem, holdsStories } = open(files);
    expect(tasks.slice(0, 3)).toEqual(open(samples[format]).tasks);
    expect(storiesOf(files).slice(3)).toMatchObject([undefined, keep, keep, find, undefined, keep]);
    expect(new Set(idsOf(files).slice(3)).size).toBe(4);
    expect([warning, problem, holdsStories]).toEqual([undefined, undefined, true]);
  });

  test.each(['prd.json', 'checklist', 'task bullets'])('keep any text in %s, and their tasks stay open', (format) => {
    const piece = fc.constantFrom(
      ...[
        'Later',
        'Done',
        'Verification',
        'Validation Commands',
        '`npm test`',
        '(P1)',
        '[ ] ',
        '### Task 1: a',
        '<!--',
      ],
      ...[': ', ' - ', ' #', '- ', '&amp;', '```', '**Task:** ', '語', 'Depends on: 1'],
    );
    const text = fc.array(piece, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('').trim());
    const anyStory = fc.record({ title: text, description: text, criteria: fc.array(text, { maxLength: 2 }) });
    const property = fc.property(anyStory, (story) => {
      const { tasks, gates, problem } = open(adding(samples[format], [story]));
      expect([tasks.slice(3), gates, problem]).toMatchObject([
        [{ status: 'open', story: { ...story } }],
        [],
        undefined,
      ]);
    });
    fc.assert(property, { seed: 3, numRuns: 50 });
  });

  test('become one story of supermango, with the criteria of all', () => {
    expect(storiesOf(adding(samples.supermango, [keep, find])).at(-1)).toMatchObject({
      title: 'Keep a note; Find a note',
      criteria: [...keep.criteria, ...find.criteria],
    });
  });

  test.each(['a list without ids', 'task-master', 'ralphex'])('are left out of %s, which says so', (format) => {
    const files = adding(samples[format], [keep, keep]);
    expect([open(files).holdsStories, open(files).tasks.length, storiesOf(files).filter(Boolean)]).toEqual([
      false,
      5,
      [],
    ]);
  });
});
