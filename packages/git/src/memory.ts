import { isObjectId } from './objects.js';
import type { Repository } from './repository.js';

/** `read` may depend on nothing but the named objects. */
export type Memory<T> = (repository: Repository, objects: string[], read: () => Promise<T>) => Promise<T>;

/** Keeps the latest answers about objects that are named by id, since those never change. It keeps no failure. */
export function memoryOf<T>(size: number): Memory<T> {
  const byRepository = new WeakMap<Repository, Map<string, Promise<T>>>();
  return (repository, objects, read) => {
    if (!objects.every(isObjectId)) return read();
    const answers = byRepository.get(repository) ?? new Map<string, Promise<T>>();
    byRepository.set(repository, answers);
    const key = objects.join(' ');
    const answer = answers.get(key) ?? read();
    answer.catch(() => answers.delete(key));
    answers.delete(key);
    answers.set(key, answer);
    const [oldest = key] = answers.keys();
    if (answers.size > size) answers.delete(oldest);
    return answer;
  };
}
