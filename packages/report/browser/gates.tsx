import type { ComponentChildren } from 'preact';
import { counted, duration } from '../src/page/words.js';
import type { QaGate } from '../src/qa-report.generated.js';
import { useLookup } from './lookup.js';
import { Badge, Fold, Output, Paged, type View } from './parts.js';

/** Those that did not pass come first. */
export function Gates({ gates }: { gates: QaGate[] }): View {
  const sorted = gates.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed'));
  return (
    <Paged items={sorted} size={20}>
      {(shown) => shown.map((gate) => <Gate key={`${gate.project}:${gate.layer}`} {...gate} />)}
    </Paged>
  );
}

function Gate({ project, layer, status, required, cached, durationMs, log, output, tests }: QaGate): View {
  const summary = (
    <>
      <Badge word={status} />
      <code class="clipped">
        {project}:{layer}
      </code>
      <span class="faint number">
        {!required && 'optional · '}
        {tests && `${counted(tests.passed, 'test')} passed · `}
        {cached ? 'from the cache' : duration(durationMs)}
      </span>
    </>
  );
  return (
    <LogFold summary={summary} path={log} output={output}>
      {!!tests?.failures.length && (
        <ul class="signed">
          {tests.failures.map(({ name, status, message }) => (
            <li>
              <Badge word={status} />
              <div class="text">
                {name}
                {message && <p class="faint small">{message}</p>}
              </div>
            </li>
          ))}
        </ul>
      )}
    </LogFold>
  );
}

interface LogProps {
  summary: ComponentChildren;
  path?: string;
  /** Stands for the log's own text. */
  output?: string;
  isOpen?: boolean;
  children?: ComponentChildren;
}

export function LogFold({ summary, path = '', output, isOpen, children }: LogProps): View {
  const log = useLookup().logs.get(path);
  const text = output || log?.text;
  return (
    <Fold summary={summary} isOpen={isOpen}>
      {children}
      {text && <Output text={text} />}
      {path && (
        <p class="faint small">
          <code>{path}</code> {!text && (log?.missing ?? 'It is empty.')}
        </p>
      )}
    </Fold>
  );
}
