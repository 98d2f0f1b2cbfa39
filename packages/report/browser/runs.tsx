import { useState } from 'preact/hooks';
import { costWords } from '../src/page/words.js';
import { Charts } from './charts.js';
import { useLookup } from './lookup.js';
import { moment, Section, type View } from './parts.js';
import { Timeline } from './timeline.js';

/** The two sections that show one run: the last build, until the reader picks another. */
export function Runs(): View {
  const { runs } = useLookup().page;
  const [chosen, choose] = useState<string>();
  const run = runs.find(({ id }) => id === chosen) ?? runs.findLast(({ isBuild }) => isBuild) ?? runs.at(-1);
  if (!run) return null;
  const tools = runs.length > 1 && (
    <label class="tools">
      Run
      <select value={run.id} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {runs.toReversed().map(({ id, target, startedAt, usage }) => (
          <option value={id}>
            {moment(startedAt)} · {target} · cost: {costWords(usage)}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <Section id="timeline" title="Timeline" tools={tools}>
        <Timeline key={run.id} run={run} />
      </Section>
      <Section id="cost" title="Time and cost" tools={tools}>
        <Charts key={run.id} run={run} />
      </Section>
    </>
  );
}
