import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLookup } from './lookup.js';
import type { View } from './parts.js';

/** It names no element, so the page stays where it is. */
export const noTask = '#/';

export function addressOf(task: string): string {
  return `#${new URLSearchParams({ task })}`;
}

/** The task that the address names. So a task can be linked to, and Back closes it. */
export function useOpenTask(): string | null {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    update();
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return new URLSearchParams(hash.slice(1)).get('task');
}

/** Plain text for what is no task of this page, such as a plan or another project's task. */
export function TaskLink({ id, children = id }: { id: string; children?: ComponentChildren }): View {
  return useLookup().tasks.has(id) ? <a href={addressOf(id)}>{children}</a> : <span>{children}</span>;
}

export function TaskName({ id }: { id: string }): View {
  const title = useLookup().tasks.get(id)?.title;
  return (
    <TaskLink id={id}>
      <span class="id">{id}</span> {title}
    </TaskLink>
  );
}
